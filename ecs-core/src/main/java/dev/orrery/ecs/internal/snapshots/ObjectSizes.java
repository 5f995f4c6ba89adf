package dev.orrery.ecs.internal.snapshots;

import dev.orrery.ecs.internal.storage.Column;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Estimates the bytes of strings, lists and maps. */
public final class ObjectSizes {
  private static final int OBJECT_BYTES = 24;

  /** Of an entity's long list or map so many members are weighed, as thousands may share one. */
  private static final int SAMPLES = 64;

  private ObjectSizes() {}

  public static long of(@Nullable Object value) {
    return weigh(value, Integer.MAX_VALUE);
  }

  /** The objects in the rows of a column. */
  static long of(Column column) {
    long bytes = 0;
    for (Object array : column.arrays) {
      if (array instanceof Object[] objects && !column.type.isOpaque()) {
        for (int row = 0; row < column.table.size; row++) {
          bytes += weigh(objects[row], SAMPLES);
        }
      }
    }
    return bytes;
  }

  private static long weigh(@Nullable Object value, int samples) {
    if (value instanceof String text) {
      return OBJECT_BYTES + (long) text.length();
    }
    Collection<?> parts =
        value instanceof Map<?, ?> map
            ? map.values()
            : value instanceof List<?> list ? list : List.of();
    int count = Math.min(parts.size(), Math.max(1, samples));
    if (count == 0) {
      return OBJECT_BYTES;
    }
    long sampled =
        parts.stream().limit(count).mapToLong(part -> weigh(part, samples / count)).sum();
    return OBJECT_BYTES + sampled / count * parts.size();
  }
}
