package dev.orrery.ecs.internal.access;

import dev.orrery.ecs.internal.storage.LayerValues;
import java.lang.reflect.Array;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.stream.IntStream;

/**
 * Reads and writes one layer by the numbers of its cells, for code that may write to the world. It
 * holds until the layer is deleted.
 */
public final class LayerAccess {
  private final LayerValues values;

  LayerAccess(LayerValues values) {
    this.values = values;
  }

  /** The {@code double[]}, {@code long[]} or {@code boolean[]} that has its values now. */
  public Object array() {
    return values.array;
  }

  public void set(int cell, double value) {
    values.beforeWrite(cell);
    ((double[]) values.array)[cell] = value;
  }

  public void set(int cell, long value) {
    values.beforeWrite(cell);
    ((long[]) values.array)[cell] = value;
  }

  public void set(int cell, boolean value) {
    values.beforeWrite(cell);
    ((boolean[]) values.array)[cell] = value;
  }

  public void increase(int cell, double amount) {
    set(cell, ((double[]) values.array)[cell] + amount);
  }

  public void increase(int cell, long amount) {
    set(cell, ((long[]) values.array)[cell] + amount);
  }

  /** An array of the same kind that holds anything, for {@link #replace}. */
  public Object spare() {
    return values.takeSpare();
  }

  /** Makes these its values. */
  public void replace(Object array) {
    values.replace(array);
  }

  /** Its rows as they are now, y = 0 first, in lists that never change. */
  public List<List<Object>> rows() {
    Object copy = values.copy();
    return IntStream.range(0, values.height)
        .<List<Object>>mapToObj(y -> new Row(copy, y * values.width, values.width))
        .toList();
  }

  private static final class Row extends AbstractList<Object> implements RandomAccess {
    private final Object array;
    private final int start;
    private final int size;

    Row(Object array, int start, int size) {
      this.array = array;
      this.start = start;
      this.size = size;
    }

    @Override
    public Object get(int index) {
      return Array.get(array, start + Objects.checkIndex(index, size));
    }

    @Override
    public int size() {
      return size;
    }
  }
}
