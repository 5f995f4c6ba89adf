package dev.orrery.ecs;

import java.util.Arrays;

/** A growing list of longs. */
final class LongList {
  private long[] values = EntityList.NO_IDS;
  private int size;

  int size() {
    return size;
  }

  long get(int index) {
    return values[index];
  }

  void add(long value) {
    if (size == values.length) {
      values = Arrays.copyOf(values, Math.max(8, size * 2));
    }
    values[size++] = value;
  }

  void clear() {
    values = EntityList.NO_IDS;
    size = 0;
  }

  long removeLast() {
    return values[--size];
  }

  /** Sorts the list, and keeps its first {@code limit} values. */
  void keepLeast(int limit) {
    Arrays.sort(values, 0, size);
    size = Math.min(size, limit);
  }

  long[] toArray() {
    return Arrays.copyOf(values, size);
  }
}
