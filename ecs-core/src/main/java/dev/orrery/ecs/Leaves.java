package dev.orrery.ecs;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Operations on the arrays of one type: one array for each of its leaves, all of one length. */
final class Leaves {
  private Leaves() {}

  static Object[] allocate(Type type, int capacity) {
    Object[] arrays = new Object[type.leaves.length];
    for (int i = 0; i < arrays.length; i++) {
      arrays[i] = type.leaves[i].width.newArray(capacity);
    }
    return arrays;
  }

  static Object[] resize(Type type, Object[] arrays, int capacity) {
    Object[] resized = new Object[arrays.length];
    for (int i = 0; i < arrays.length; i++) {
      resized[i] = type.leaves[i].width.copyOf(arrays[i], 0, capacity);
    }
    return resized;
  }

  /** Arrays of one row, which hold a copy of this one. */
  static Object[] save(Type type, Object[] arrays, int row) {
    Object[] saved = allocate(type, 1);
    copy(type, arrays, row, saved, 0);
    return saved;
  }

  static void copy(Type type, Object[] from, int fromRow, Object[] to, int toRow) {
    for (int i = 0, leaves = type.leaves.length; i < leaves; i++) {
      copyCell(from[i], fromRow, to[i], toRow);
    }
  }

  // The class of an array lies beside its length, so asking it is cheaper than asking a Width.
  static void copyCell(Object from, int fromRow, Object to, int toRow) {
    if (from instanceof double[] cells) {
      ((double[]) to)[toRow] = cells[fromRow];
    } else if (from instanceof long[] cells) {
      ((long[]) to)[toRow] = cells[fromRow];
    } else if (from instanceof int[] cells) {
      ((int[]) to)[toRow] = cells[fromRow];
    } else if (from instanceof float[] cells) {
      ((float[]) to)[toRow] = cells[fromRow];
    } else if (from instanceof boolean[] cells) {
      ((boolean[]) to)[toRow] = cells[fromRow];
    } else {
      ((Object[]) to)[toRow] = ((Object[]) from)[fromRow];
    }
  }

  /** Repeats the row {@code first} until there are {@code count} of it. */
  static void repeat(Type type, Object[] arrays, int first, int count) {
    for (int i = 0; count > 1 && i < arrays.length; i++) {
      type.leaves[i].width.repeat(arrays[i], first, first + count);
    }
  }

  /** Lets go of the objects in a row that is no longer used. */
  static void release(Object[] arrays, int row) {
    for (Object array : arrays) {
      if (array instanceof Object[] objects) {
        objects[row] = null;
      }
    }
  }

  /** The arrays of {@code to}: those that {@code from} has too are shared, the others are zero. */
  static Object[] retype(Type from, Object[] arrays, Type to, int size, int capacity) {
    Object[] retyped = new Object[to.leaves.length];
    carry(from, arrays, 0, to, retyped, 0);
    for (int i = 0; i < retyped.length; i++) {
      if (retyped[i] == null) {
        Type leaf = to.leaves[i];
        retyped[i] = leaf.width.newArray(capacity);
        if (retyped[i] instanceof Object[] objects) {
          Arrays.fill(objects, 0, size, Values.zero(leaf));
        }
      }
    }
    return retyped;
  }

  private static void carry(Type from, Object[] old, int oldAt, Type to, Object[] now, int nowAt) {
    if (!to.isComposite()) {
      if (from.equals(to) && from.width == to.width) {
        now[nowAt] = old[oldAt];
      }
      return;
    }
    for (Type.Field field : to.fields) {
      Type.Field was = from.field(field.name());
      if (was != null) {
        carry(was.type(), old, oldAt + was.offset(), field.type(), now, nowAt + field.offset());
      }
    }
  }

  static boolean sameRow(Type type, Object[] a, int aRow, Object[] b, int bRow) {
    Type[] leaves = type.leaves;
    for (int i = 0; i < leaves.length; i++) {
      if (!sameCell(leaves[i], a[i], aRow, b[i], bRow)) {
        return false;
      }
    }
    return true;
  }

  /** How many cells are the same from these rows on, of at most {@code length}. */
  static int sameRun(Type leaf, Object a, int aRow, Object b, int bRow, int length) {
    if (a instanceof double[] doubles) {
      int run = Arrays.mismatch(doubles, aRow, aRow + length, (double[]) b, bRow, bRow + length);
      return run < 0 ? length : run;
    }
    int run = 0;
    while (run < length && sameCell(leaf, a, aRow + run, b, bRow + run)) {
      run++;
    }
    return run;
  }

  static boolean sameCell(Type leaf, Object a, int aRow, Object b, int bRow) {
    if (a instanceof double[] cells) {
      return same(cells[aRow], ((double[]) b)[bRow]);
    } else if (a instanceof long[] cells) {
      return same(cells[aRow], ((long[]) b)[bRow]);
    } else if (a instanceof int[] cells) {
      return same(cells[aRow], ((int[]) b)[bRow]);
    } else if (a instanceof float[] cells) {
      return same(cells[aRow], ((float[]) b)[bRow]);
    } else if (a instanceof boolean[] cells) {
      return same(cells[aRow], ((boolean[]) b)[bRow]);
    }
    return leaf.isOpaque()
        ? identical(((Object[]) a)[aRow], ((Object[]) b)[bRow])
        : same(((Object[]) a)[aRow], ((Object[]) b)[bRow]);
  }

  // What counts as no change. Generated loops call these by name.

  static boolean same(double a, double b) {
    return Double.doubleToLongBits(a) == Double.doubleToLongBits(b);
  }

  static boolean same(float a, float b) {
    return Float.floatToIntBits(a) == Float.floatToIntBits(b);
  }

  static boolean same(long a, long b) {
    return a == b;
  }

  static boolean same(int a, int b) {
    return a == b;
  }

  static boolean same(boolean a, boolean b) {
    return a == b;
  }

  static boolean same(@Nullable Object a, @Nullable Object b) {
    return Objects.equals(a, b);
  }

  // Cheaper than same. Two NaNs that differ are then announced, and the watcher finds no change.
  static boolean identical(double a, double b) {
    return Double.doubleToRawLongBits(a) == Double.doubleToRawLongBits(b);
  }

  static boolean identical(float a, float b) {
    return Float.floatToRawIntBits(a) == Float.floatToRawIntBits(b);
  }

  static boolean identical(@Nullable Object a, @Nullable Object b) {
    return a == b;
  }
}
