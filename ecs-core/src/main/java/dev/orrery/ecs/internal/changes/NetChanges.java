package dev.orrery.ecs.internal.changes;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.internal.collections.Ids;
import dev.orrery.ecs.internal.collections.LongMap;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** For each entity, what has become of one of its components since some moment. */
public final class NetChanges {
  private static final Change.Kind[] KINDS = Change.Kind.values();

  private final LongMap kinds = new LongMap();

  /** Null if nothing has. */
  public Change.@Nullable Kind get(long id) {
    long kind = kinds.get(id);
    return kind == LongMap.ABSENT ? null : KINDS[(int) kind];
  }

  /** Adds a later change to what is known of an entity. */
  @SuppressWarnings("EnumOrdinal") // Ordinals stay in memory.
  public void add(long id, Change.Kind later) {
    Change.Kind earlier = get(id);
    if (earlier == Change.Kind.ADD && later == Change.Kind.REMOVE) {
      kinds.remove(id);
    } else if (earlier != Change.Kind.ADD) {
      kinds.put(id, (earlier == Change.Kind.REMOVE ? Change.Kind.CHANGE : later).ordinal());
    }
  }

  /** The entities whose change is of one of these kinds, in no order. */
  public long[] find(Set<Change.Kind> wanted) {
    long[] ids = kinds.keys();
    int count = 0;
    for (long id : ids) {
      ids[count] = id;
      count += wanted.contains(get(id)) ? 1 : 0;
    }
    return count == ids.length ? ids : Arrays.copyOf(ids, count);
  }

  /** The same in id order. */
  public long[] ids(Set<Change.Kind> wanted) {
    long[] ids = find(wanted);
    Ids.sort(ids);
    return ids;
  }

  public int size() {
    return kinds.size();
  }

  public void clear() {
    kinds.clear();
  }
}
