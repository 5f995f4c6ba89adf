package dev.orrery.ecs.internal.access;

import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.FieldArrays;
import dev.orrery.ecs.internal.storage.Locations;
import org.jspecify.annotations.Nullable;

/**
 * Writes a bool, a number, a vector or an entity's id of full width in place, for code that runs
 * with no query open and no command waiting. The component must not be {@linkplain
 * Accessor#isChecked checked}. Each method is false, and does nothing, unless there is an entity at
 * the location that has the component.
 */
public final class FieldWriter {
  private final FieldArrays columns;
  private final int field;
  private final int leafCount;

  FieldWriter(FieldArrays columns, int field, int leafCount) {
    this.columns = columns;
    this.field = field;
    this.leafCount = leafCount;
  }

  /** A struct that has gained fields has its leaves elsewhere. */
  private @Nullable Column columnAt(long location) {
    Column[] all = (Column[]) columns.arrays;
    int table = Locations.table(location);
    Column column = table >= 0 && table < all.length ? all[table] : null;
    return column != null && column.arrays.length == leafCount ? column : null;
  }

  public boolean set(long location, boolean value) {
    Column column = columnAt(location);
    if (column == null) {
      return false;
    }
    boolean[] flags = (boolean[]) column.arrays[field];
    int row = Locations.row(location);
    if (column.isTracked() && flags[row] != value) {
      column.beforeWrite(row);
    }
    flags[row] = value;
    return true;
  }

  public boolean set(long location, long value) {
    Column column = columnAt(location);
    if (column == null) {
      return false;
    }
    long[] longs = (long[]) column.arrays[field];
    int row = Locations.row(location);
    if (column.isTracked() && longs[row] != value) {
      column.beforeWrite(row);
    }
    longs[row] = value;
    return true;
  }

  public boolean set(long location, double value) {
    Column column = columnAt(location);
    if (column == null) {
      return false;
    }
    double[] doubles = (double[]) column.arrays[field];
    int row = Locations.row(location);
    if (column.isTracked() && differs(doubles[row], value)) {
      column.beforeWrite(row);
    }
    doubles[row] = value;
    return true;
  }

  public boolean set(long location, double x, double y) {
    Column column = columnAt(location);
    if (column == null) {
      return false;
    }
    double[] xs = (double[]) column.arrays[field];
    double[] ys = (double[]) column.arrays[field + 1];
    int row = Locations.row(location);
    if (column.isTracked() && (differs(xs[row], x) || differs(ys[row], y))) {
      column.beforeWrite(row);
    }
    xs[row] = x;
    ys[row] = y;
    return true;
  }

  public boolean set(long location, double x, double y, double z) {
    Column column = columnAt(location);
    if (column == null) {
      return false;
    }
    double[] zs = (double[]) column.arrays[field + 2];
    int row = Locations.row(location);
    set(location, x, y);
    if (column.isTracked() && differs(zs[row], z)) {
      column.beforeWrite(row);
    }
    zs[row] = z;
    return true;
  }

  private static boolean differs(double a, double b) {
    return Double.doubleToLongBits(a) != Double.doubleToLongBits(b);
  }
}
