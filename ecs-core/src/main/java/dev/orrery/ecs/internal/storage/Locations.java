package dev.orrery.ecs.internal.storage;

import dev.orrery.ecs.internal.collections.LongList;
import dev.orrery.ecs.internal.collections.LongMap;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds an entity's table and row with one array read. Ids only grow, so the array is a window over
 * the latest. It moves on when it is full, and leaves behind a stretch in which few are still
 * alive: those go to a map. If that stretch begins with a crowd that has lived on, such as the
 * ground of a model, the crowd keeps an array of its own.
 */
public final class Locations {
  public static final long NOWHERE = LongMap.ABSENT;

  private static final int MIN_SLOTS = 16;

  /** The window spans at most this many ids for each entity in it, when it has just moved. */
  private static final int IDS_PER_ENTITY = 4;

  /** Entities whose ids lie in neither array. */
  private final LongMap stragglers = new LongMap();

  /** Their ids in order, with some that have died since; null until a listing needs them. */
  private volatile long @Nullable [] sortedStragglers;

  /** From the id {@link #base} on, each location plus 1. So a new array says NOWHERE. */
  private long[] window = new long[MIN_SLOTS];

  private long base = 1;

  /** Like the window, for ids from {@link #eldersBase} on. It ends before the window begins. */
  private long[] elders = LongList.EMPTY;

  private long eldersBase;
  private int elderCount;
  private int size;

  /** Means nothing. Storing it keeps the compiler from dropping the reads of a prefetch. */
  @SuppressWarnings("UnusedVariable")
  private long prefetched;

  public static int table(long location) {
    return (int) (location >>> 32);
  }

  public static int row(long location) {
    return (int) location;
  }

  public static long pack(Table table, int row) {
    return (long) table.number << 32 | row;
  }

  public int size() {
    return size;
  }

  public long get(long id) {
    long[] slots = window;
    long at = id - base;
    return isIn(slots, at) ? slots[(int) at] - 1 : getOld(id);
  }

  private long getOld(long id) {
    long at = id - eldersBase;
    return isIn(elders, at) ? elders[(int) at] - 1 : stragglers.get(id);
  }

  // Written with an int, so that it is also the array's own bounds check.
  private static boolean isIn(long[] slots, long at) {
    int index = (int) at;
    return index == at && index >= 0 && index < slots.length;
  }

  /**
   * Brings the locations of these ids into the processor's cache. Side by side the misses overlap;
   * work that depends on each location would wait for them one after another.
   */
  public void prefetch(long[] ids, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += get(ids[i]);
    }
    prefetched = sum;
  }

  /** Makes room for new entities with these ids, which follow all that are here. */
  void reserve(long firstId, int count) {
    if (firstId + count > base + window.length) {
      slide(firstId, count);
    }
  }

  /** Makes room, while it is empty, for this many entities with any ids below {@code nextId}. */
  public void reserveBelow(long nextId, int count) {
    int span = (int) Math.min(nextId - 1, (long) IDS_PER_ENTITY * count);
    window = new long[span + MIN_SLOTS];
    base = nextId - span;
  }

  public void add(long id, Table table, int row) {
    size++;
    if (id < base && isIn(elders, id - eldersBase)) {
      elderCount++;
    }
    move(id, table, row);
  }

  /** Adds entities whose ids and rows follow each other. */
  void addRun(long firstId, int count, Table table, int firstRow) {
    long[] slots = window;
    if (isIn(slots, firstId - base) && isIn(slots, firstId + count - 1 - base)) {
      int at = (int) (firstId - base);
      long entry = pack(table, firstRow) + 1;
      for (int i = 0; i < count; i++) {
        slots[at + i] = entry + i;
      }
      size += count;
    } else {
      for (int i = 0; i < count; i++) {
        add(firstId + i, table, firstRow + i);
      }
    }
  }

  void move(long id, Table table, int row) {
    long[] slots = window;
    long at = id - base;
    if (isIn(slots, at)) {
      slots[(int) at] = pack(table, row) + 1;
    } else if (isIn(elders, id - eldersBase)) {
      elders[(int) (id - eldersBase)] = pack(table, row) + 1;
    } else {
      putStraggler(id, pack(table, row));
    }
  }

  void remove(long id) {
    long[] slots = window;
    long at = id - base;
    if (isIn(slots, at)) {
      slots[(int) at] = 0;
    } else if (isIn(elders, id - eldersBase)) {
      elders[(int) (id - eldersBase)] = 0;
      elderCount--;
    } else {
      stragglers.remove(id);
    }
    size--;
  }

  /** Removes the first {@code count} of these ids. */
  void removeAll(long[] ids, int count) {
    if (count == size) {
      window = new long[MIN_SLOTS];
      elders = LongList.EMPTY;
      elderCount = 0;
      stragglers.clear();
      size = 0;
      return;
    }
    for (int i = 0; i < count; i++) {
      remove(ids[i]);
    }
  }

  /**
   * The least id from this one on that may be alive, or {@link Long#MAX_VALUE}. Going from one such
   * id to the next visits all entities in id order.
   */
  long nextCandidate(long id) {
    if (isIn(window, id - base) || isIn(elders, id - eldersBase)) {
      return id;
    }
    long[] sorted = sortedStragglers;
    if (sorted == null) {
      sorted = stragglers.keys();
      Arrays.sort(sorted);
      sortedStragglers = sorted;
    }
    int found = Arrays.binarySearch(sorted, id);
    int next = found < 0 ? ~found : found;
    long least = next < sorted.length ? sorted[next] : Long.MAX_VALUE;
    least = id < base ? Math.min(least, base) : least;
    return id < eldersBase && elders.length > 0 ? Math.min(least, eldersBase) : least;
  }

  private void putStraggler(long id, long location) {
    int before = stragglers.size();
    stragglers.put(id, location);
    if (stragglers.size() > before) {
      sortedStragglers = null;
    }
  }

  /** Moves the window back, after an undone write has left it past the next id. */
  void rewind(long nextId) {
    if (nextId < base) {
      window = new long[MIN_SLOTS];
      base = nextId;
      elders = Arrays.copyOf(elders, (int) Math.max(0, Math.min(elders.length, base - eldersBase)));
    }
  }

  /** Gives up arrays that are nearly empty. */
  void trim(long nextId) {
    sortedStragglers = null;
    if (elderCount < elders.length / 16) {
      leaveBehind(elders, eldersBase, 0, elders.length);
      elders = LongList.EMPTY;
      elderCount = 0;
    }
    if (window.length > MIN_SLOTS && inWindow() < window.length / 16) {
      slide(nextId, 0);
    }
  }

  private void slide(long firstId, int count) {
    long end = firstId + count;
    long kept = inWindow() + (long) count;
    int dropped = 0;
    for (; dropped < window.length; dropped++) {
      if (window[dropped] != 0) {
        if (end - (base + dropped) <= IDS_PER_ENTITY * kept) {
          break;
        }
        kept--;
      }
    }

    long newBase = dropped < window.length ? base + dropped : firstId;
    long length = Math.max(end - newBase, (firstId - newBase) * 3 / 2 + MIN_SLOTS);
    long[] old = window;
    boolean fits = length <= old.length && length > old.length / 2;
    long[] moved = fits ? old : Arrays.copyOfRange(old, dropped, dropped + (int) length);
    leaveBehind(old, base, elderCount == 0 ? keepElders(old, base, dropped) : 0, dropped);
    if (fits) {
      System.arraycopy(old, dropped, old, 0, old.length - dropped);
      Arrays.fill(old, old.length - dropped, old.length, 0);
    }
    window = moved;
    base = newBase;
  }

  private int inWindow() {
    return size - elderCount - stragglers.size();
  }

  /** Keeps the longest start of these slots that is at least half full, and returns its length. */
  private int keepElders(long[] slots, long firstId, int length) {
    int kept = 0;
    for (int at = 0, living = 0; at < length; at++) {
      if (slots[at] != 0 && 2L * ++living > at && living >= MIN_SLOTS) {
        kept = at + 1;
        elderCount = living;
      }
    }
    elders = kept == 0 ? LongList.EMPTY : Arrays.copyOf(slots, kept);
    eldersBase = firstId;
    return kept;
  }

  private void leaveBehind(long[] slots, long firstId, int from, int to) {
    for (int at = from; at < to; at++) {
      if (slots[at] != 0) {
        putStraggler(firstId + at, slots[at] - 1);
      }
    }
  }
}
