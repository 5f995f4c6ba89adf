package dev.orrery.ecs.internal.collections;

import java.util.Arrays;

/** A growing list of longs. */
public final class LongList {
  public static final long[] EMPTY = {};

  private long[] values = EMPTY;
  private int size;

  public int size() {
    return size;
  }

  public long get(int index) {
    return values[index];
  }

  public void add(long value) {
    if (size == values.length) {
      values = Arrays.copyOf(values, Math.max(8, size * 2));
    }
    values[size++] = value;
  }

  public void clear() {
    values = LongList.EMPTY;
    size = 0;
  }

  public long removeLast() {
    return values[--size];
  }

  /** Sorts the list, and keeps its first {@code limit} values. */
  public void keepLeast(int limit) {
    Arrays.sort(values, 0, size);
    size = Math.min(size, limit);
  }

  public long[] toArray() {
    return Arrays.copyOf(values, size);
  }
}
