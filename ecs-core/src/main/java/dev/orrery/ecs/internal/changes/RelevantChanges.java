package dev.orrery.ecs.internal.changes;

import dev.orrery.ecs.internal.collections.LongList;
import dev.orrery.ecs.internal.storage.Filter;
import dev.orrery.ecs.internal.values.Leaves;
import dev.orrery.ecs.internal.values.Names;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;

/** The changes of a shared set that concern one filter and its watched components, in id order. */
public final class RelevantChanges {
  static final RelevantChanges NONE =
      new RelevantChanges(
          ChangeSet.EMPTY, new ChangeCollector.Interest(Filter.ALL, null, Set.of(), false));

  private static final byte MATCHED = 1;
  private static final byte MATCHES = 2;

  private final ChangeSet all;
  private final long[] ids;

  /** The place of each in the whole set. */
  private final int[] indexes;

  /** For each, whether its entity matched the filter before, and whether it does now. */
  private final byte[] sides;

  private int size;

  RelevantChanges(ChangeSet all, ChangeCollector.Interest interest) {
    this.all = all;
    this.ids = new long[all.size()];
    this.indexes = new int[all.size()];
    this.sides = new byte[all.size()];
    Map<ChangeSet.Shape, Byte> known = new HashMap<>();
    ChangeSet.Shape last = null;
    byte side = 0;
    for (int i = 0; i < all.size(); i++) {
      if (!Leaves.identical(all.shape(i), last)) {
        last = all.shape(i);
        side = known.computeIfAbsent(last, shape -> sidesOf(shape, interest));
      }
      if (side != 0) {
        ids[size] = all.id(i);
        indexes[size] = i;
        sides[size++] = side;
      }
    }
  }

  /** 0 for a change that does not concern the interest. */
  private static byte sidesOf(ChangeSet.Shape shape, ChangeCollector.Interest interest) {
    boolean matched = shape.old() != null && interest.filter().matches(shape.old().archetype);
    boolean matches =
        shape.current() != null && interest.filter().matches(shape.current().archetype);
    return matched
            && matches
            && shape.changed().stream().map(Names::fold).noneMatch(interest::watches)
        ? 0
        : (byte) ((matched ? MATCHED : 0) | (matches ? MATCHES : 0));
  }

  public int size() {
    return size;
  }

  /** Tests the changed entities again, and returns the ids in order of all that pass now. */
  public long[] retest(long[] passed, LongPredicate test) {
    LongList flipped = new LongList();
    int count = passed.length;
    for (int i = 0, at = 0; i < size; i++) {
      at = seek(passed, at, passed.length, ids[i]);
      boolean was = at < passed.length && passed[at] == ids[i];
      if (was != ((sides[i] & MATCHES) != 0 && test.test(ids[i]))) {
        flipped.add(ids[i]);
        count += was ? -1 : 1;
      }
    }
    return flipped.size() == 0 ? passed : flip(passed, flipped, new long[count]);
  }

  /**
   * Copies some ids, leaving out the flipped ones that are there and putting in those that are not.
   */
  private static long[] flip(long[] from, LongList flipped, long[] into) {
    int read = 0;
    int written = 0;
    for (int i = 0; i < flipped.size(); i++) {
      int at = seek(from, read, from.length, flipped.get(i));
      System.arraycopy(from, read, into, written, at - read);
      written += at - read;
      read = at;
      if (at < from.length && from[at] == flipped.get(i)) {
        read++;
      } else {
        into[written++] = flipped.get(i);
      }
    }
    System.arraycopy(from, read, into, written, from.length - read);
    return into;
  }

  /** Tells a builder of all of them. */
  public void addTo(ShownChanges shown) {
    for (int i = 0; i < size; i++) {
      shown.add(all, indexes[i], (sides[i] & MATCHED) != 0, (sides[i] & MATCHES) != 0);
    }
  }

  /**
   * Tells a builder of those whose entities passed a further test before, or pass it now. It leaps
   * over the others, so its time grows with the fewer: the changes, or the entities that pass.
   */
  public void addTo(ShownChanges shown, long[] passed, long[] passing) {
    for (int i = 0, before = 0, now = 0; i < size; ) {
      before = seek(passed, before, passed.length, ids[i]);
      now = seek(passing, now, passing.length, ids[i]);
      long nextBefore = before < passed.length ? passed[before] : Long.MAX_VALUE;
      long nextNow = now < passing.length ? passing[now] : Long.MAX_VALUE;
      if (nextBefore == ids[i] || nextNow == ids[i]) {
        shown.add(all, indexes[i], nextBefore == ids[i], nextNow == ids[i]);
        i++;
      } else {
        i = seek(ids, i, size, Math.min(nextBefore, nextNow));
      }
    }
  }

  /** The first index in a range of sorted ids whose id is at least this one. */
  private static int seek(long[] sorted, int from, int to, long id) {
    for (int near = from; near < Math.min(from + 2, to); near++) {
      if (sorted[near] >= id) {
        return near;
      }
    }
    int found = Arrays.binarySearch(sorted, from, to, id);
    return found < 0 ? -found - 1 : found;
  }
}
