package dev.orrery.ecs;

import dev.orrery.ecs.internal.storage.LayerValues;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.ValueType;
import java.util.Objects;

/**
 * A number or a bool for each cell of a rectangle. A method for another type than the layer's
 * throws {@link WorldException}, and a cell outside it {@link IndexOutOfBoundsException}. As with a
 * resource, parallel work may only read it.
 *
 * <p>An array has the cell x, y at the index {@code y * getWidth() + x}. Ask for it anew in each
 * run of a system, since a rule may put another in its place.
 */
public final class Layer {
  private final ThreadGuard guard;
  private final LayerValues values;

  Layer(ThreadGuard guard, LayerValues values) {
    this.guard = guard;
    this.values = values;
  }

  /** Its name, as first spelled. */
  public String getName() {
    return values.name;
  }

  /** The type of each cell: float, int or bool. */
  public Type getType() {
    return Type.of(values.type);
  }

  /** The cells in a row. */
  public int getWidth() {
    return values.width;
  }

  /** The number of rows. */
  public int getHeight() {
    return values.height;
  }

  /** One cell of a layer of floats. */
  public double getDouble(int x, int y) {
    return ((double[]) read(ValueType.FLOAT))[cell(x, y)];
  }

  /** Sets one cell of a layer of floats. */
  public void setDouble(int x, int y, double value) {
    double[] cells = (double[]) read(ValueType.FLOAT);
    cells[beforeWrite(x, y)] = value;
  }

  /** All cells of a layer of floats, which the caller may only read. */
  public double[] readDoubles() {
    return (double[]) read(ValueType.FLOAT);
  }

  /** All cells of a layer of floats, which the caller may change. */
  public double[] writeDoubles() {
    return (double[]) write(ValueType.FLOAT);
  }

  /** One cell of a layer of ints. */
  public long getLong(int x, int y) {
    return ((long[]) read(ValueType.INT))[cell(x, y)];
  }

  /** Sets one cell of a layer of ints. */
  public void setLong(int x, int y, long value) {
    long[] cells = (long[]) read(ValueType.INT);
    cells[beforeWrite(x, y)] = value;
  }

  /** All cells of a layer of ints, which the caller may only read. */
  public long[] readLongs() {
    return (long[]) read(ValueType.INT);
  }

  /** All cells of a layer of ints, which the caller may change. */
  public long[] writeLongs() {
    return (long[]) write(ValueType.INT);
  }

  /** One cell of a layer of bools. */
  public boolean getBoolean(int x, int y) {
    return ((boolean[]) read(ValueType.BOOL))[cell(x, y)];
  }

  /** Sets one cell of a layer of bools. */
  public void setBoolean(int x, int y, boolean value) {
    boolean[] cells = (boolean[]) read(ValueType.BOOL);
    cells[beforeWrite(x, y)] = value;
  }

  /** All cells of a layer of bools, which the caller may only read. */
  public boolean[] readBooleans() {
    return (boolean[]) read(ValueType.BOOL);
  }

  /** All cells of a layer of bools, which the caller may change. */
  public boolean[] writeBooleans() {
    return (boolean[]) write(ValueType.BOOL);
  }

  private int cell(int x, int y) {
    return Objects.checkIndex(y, values.height) * values.width
        + Objects.checkIndex(x, values.width);
  }

  private Object read(ValueType type) {
    guard.checkThread();
    values.checkNotDeleted();
    if (values.type.kind != type.kind) {
      throw WorldException.invalid(
          "The layer %s holds the type %s, not %s. Use the method for that."
              .formatted(values.name, values.type, type));
    }
    return values.array;
  }

  private int beforeWrite(int x, int y) {
    guard.checkWritable("write a layer");
    values.beforeWrite(cell(x, y));
    return cell(x, y);
  }

  private Object write(ValueType type) {
    Object array = read(type);
    guard.checkWritable("write a layer");
    values.beforeBulkWrite();
    return array;
  }
}
