package dev.orrery.ecs.internal.changes;

import dev.orrery.ecs.internal.values.ValueType;
import dev.orrery.ecs.internal.values.Width;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/** Arrays for the copies of a {@link BulkWrite}, used again so that they stay in the cache. */
final class SpareArrays {
  private static final int MOST_KEPT = 32;

  private final List<Object> kept = new ArrayList<>();

  /** Arrays of at least this many rows, with any content. */
  Object[] take(ValueType type, int rows) {
    Object[] arrays = new Object[type.leaves.length];
    for (int i = 0; i < arrays.length; i++) {
      arrays[i] = take(type.leaves[i].width, rows);
    }
    return arrays;
  }

  private Object take(Width width, int rows) {
    for (int i = kept.size() - 1; i >= 0; i--) {
      Object array = kept.get(i);
      if (array.getClass().componentType() == width.element && Array.getLength(array) >= rows) {
        return kept.remove(i);
      }
    }
    return width.newArray(rows);
  }

  /** Arrays of objects are not kept, as they would keep those alive. */
  void give(Object[] arrays) {
    for (Object array : arrays) {
      if (!(array instanceof Object[]) && Array.getLength(array) <= BulkWrite.ROWS) {
        if (kept.size() == MOST_KEPT) {
          kept.remove(0);
        }
        kept.add(array);
      }
    }
  }
}
