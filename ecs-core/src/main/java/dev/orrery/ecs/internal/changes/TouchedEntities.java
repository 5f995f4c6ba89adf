package dev.orrery.ecs.internal.changes;

import dev.orrery.ecs.internal.collections.IdMap;
import dev.orrery.ecs.internal.collections.LongList;
import dev.orrery.ecs.internal.storage.RowCopies;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The entities that a collector has seen touched, each with the row that holds its old values. A
 * loop tends to touch them in id order, and as long as it does they need neither hashing nor
 * sorting.
 */
final class TouchedEntities {
  private static final int[] NO_ROWS = {};
  private static final RowCopies[] NO_SOURCES = {};

  private long[] ids = LongList.EMPTY;
  private @Nullable RowCopies[] sources = NO_SOURCES;
  private int[] rows = NO_ROWS;
  private int size;

  /** How many the last two deliveries both had: a guess at the next. */
  private int usual;

  private int latest;

  /** From each id to its index plus 1; null while the ids ascend. */
  private @Nullable IdMap indexes;

  int size() {
    return size;
  }

  long id(int index) {
    return ids[index];
  }

  /** Null for an entity that did not match. */
  @Nullable RowCopies source(int index) {
    return sources[index];
  }

  int row(int index) {
    return rows[index];
  }

  /** Whether an entity's old values lie right after those of the entity before it. */
  boolean continuesRun(int index) {
    return sources[index] == sources[index - 1]
        && (sources[index] == null || rows[index] == rows[index - 1] + 1);
  }

  boolean contains(long id) {
    if (indexes != null) {
      return indexes.get(id) != 0;
    }
    return size > 0 && id <= ids[size - 1] && (id == ids[size - 1] || index().get(id) != 0);
  }

  private IdMap index() {
    IdMap map = new IdMap();
    for (int i = 0; i < size; i++) {
      map.put(ids[i], i + 1L);
    }
    indexes = map;
    return map;
  }

  /** Adds an entity that it does not contain. */
  void add(long id, @Nullable RowCopies source, int row) {
    if (size == ids.length) {
      grow();
    }
    if (indexes != null) {
      indexes.put(id, size + 1L);
    } else if (size > 0 && id < ids[size - 1]) {
      index().put(id, size + 1L);
    }
    ids[size] = id;
    sources[size] = source;
    rows[size++] = row;
  }

  private void grow() {
    int capacity = Math.max(Math.max(4, usual), 2 * size);
    sources = Arrays.copyOf(sources, capacity);
    rows = Arrays.copyOf(rows, capacity);
    ids = Arrays.copyOf(ids, capacity);
  }

  long removeLast() {
    long id = ids[--size];
    sources[size] = null;
    if (indexes != null) {
      indexes.remove(id);
    }
    if (size == 0) {
      // No delivery would come to free what a large failed write has made it grow to.
      clear();
    }
    return id;
  }

  /** The indexes in the order of their ids; null if that is the order that they have. */
  int @Nullable [] idOrder() {
    IdMap map = indexes;
    if (map == null) {
      return null;
    }
    long[] sorted = map.ids();
    int[] order = new int[size];
    Arrays.setAll(order, i -> (int) map.get(sorted[i]) - 1);
    return order;
  }

  void clear() {
    usual = Math.min(latest, size);
    latest = size;
    ids = LongList.EMPTY;
    sources = NO_SOURCES;
    rows = NO_ROWS;
    size = 0;
    indexes = null;
  }
}
