package dev.orrery.ecs.internal.values;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Operations on the arrays of one type: one array for each of its leaves, all of one length. */
public final class Leaves {
  private Leaves() {}

  public static Object[] allocate(ValueType type, int capacity) {
    Object[] arrays = new Object[type.leaves.length];
    for (int i = 0; i < arrays.length; i++) {
      arrays[i] = type.leaves[i].width.newArray(capacity);
    }
    return arrays;
  }

  public static Object[] resize(ValueType type, Object[] arrays, int capacity) {
    return copyOfRange(type, arrays, 0, capacity);
  }

  /** Arrays of one row, which hold a copy of this one. */
  public static Object[] save(ValueType type, Object[] arrays, int row) {
    Object[] saved = allocate(type, 1);
    copy(arrays, row, saved, 0);
    return saved;
  }

  /** New arrays that hold a copy of the rows from {@code from} to before {@code to}. */
  public static Object[] copyOfRange(ValueType type, Object[] arrays, int from, int to) {
    Object[] copies = new Object[arrays.length];
    for (int i = 0; i < arrays.length; i++) {
      copies[i] = type.leaves[i].width.copyOf(arrays[i], from, to);
    }
    return copies;
  }

  public static void copy(Object[] from, int fromRow, Object[] to, int toRow) {
    for (int i = 0; i < from.length; i++) {
      copyCell(from[i], fromRow, to[i], toRow);
    }
  }

  public static void copy(Object[] from, int fromRow, Object[] to, int toRow, int rows) {
    for (int i = 0; i < from.length; i++) {
      if (rows == 1) {
        copyCell(from[i], fromRow, to[i], toRow);
      } else {
        System.arraycopy(from[i], fromRow, to[i], toRow, rows);
      }
    }
  }

  // The class of an array lies beside its length, so asking it is cheaper than asking a Width.
  public static void copyCell(Object from, int fromRow, Object to, int toRow) {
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
  public static void repeat(ValueType type, Object[] arrays, int first, int count) {
    for (int i = 0; count > 1 && i < arrays.length; i++) {
      type.leaves[i].width.repeat(arrays[i], first, first + count);
    }
  }

  /** Lets go of the objects in rows that are no longer used. */
  public static void release(Object[] arrays, int from, int to) {
    for (Object array : arrays) {
      if (array instanceof Object[] objects) {
        Arrays.fill(objects, from, to, null);
      }
    }
  }

  /**
   * The arrays of {@code to}: those that {@code from} has too are shared, the others get defaults.
   */
  public static Object[] retype(
      ValueType from, Object[] arrays, ValueType to, int size, int capacity) {
    Object[] retyped = new Object[to.leaves.length];
    carry(from, arrays, 0, to, retyped, 0, capacity);
    Object[] zero = null;
    for (int i = 0; i < retyped.length; i++) {
      if (retyped[i] == null) {
        zero = zero != null ? zero : rowOf(to, Values.zero(to));
        retyped[i] = to.leaves[i].width.newArray(capacity);
        if (size > 0) {
          copyCell(zero[i], 0, retyped[i], 0);
          to.leaves[i].width.repeat(retyped[i], 0, size);
        }
      }
    }
    for (int row = 0; zero != null && to.holdsDefaults() && row < size; row++) {
      Values.write(to, retyped, row, Values.completeOlder(to, Values.read(from, arrays, row)));
    }
    return retyped;
  }

  /** Arrays of one row, which hold a plain value. */
  public static Object[] rowOf(ValueType type, @Nullable Object value) {
    Object[] row = allocate(type, 1);
    Values.write(type, row, 0, value);
    return row;
  }

  private static void carry(
      ValueType from,
      Object[] old,
      int oldAt,
      ValueType to,
      Object[] now,
      int nowAt,
      int capacity) {
    if (from.optional || to.optional) {
      carry(from.required, old, oldAt, to.required, now, nowAt, capacity);
      if (to.optional) {
        now[nowAt + to.leaves.length - 1] =
            from.optional ? old[oldAt + from.leaves.length - 1] : allTrue(capacity);
      }
      return;
    } else if (!to.isComposite()) {
      if (from.equals(to) && from.width == to.width) {
        now[nowAt] = old[oldAt];
      }
      return;
    }
    for (ValueType.Field field : to.fields) {
      ValueType.Field was = from.field(field.name());
      if (was != null) {
        carry(
            was.type(),
            old,
            oldAt + was.offset(),
            field.type(),
            now,
            nowAt + field.offset(),
            capacity);
      }
    }
  }

  private static boolean[] allTrue(int length) {
    boolean[] flags = new boolean[length];
    Arrays.fill(flags, true);
    return flags;
  }

  public static boolean sameRow(ValueType type, Object[] a, int aRow, Object[] b, int bRow) {
    ValueType[] leaves = type.leaves;
    for (int i = 0; i < leaves.length; i++) {
      if (!sameCell(leaves[i], a[i], aRow, b[i], bRow)) {
        return false;
      }
    }
    return true;
  }

  /** The first index from {@code from} on at which two runs of cells differ, or their length. */
  public static int mismatch(ValueType leaf, Object a, int aStart, Object b, int from, int length) {
    int at = aStart + from;
    int end = aStart + length;
    int found =
        switch (leaf.width) {
          case DOUBLE -> Arrays.mismatch((double[]) a, at, end, (double[]) b, from, length);
          case LONG -> Arrays.mismatch((long[]) a, at, end, (long[]) b, from, length);
          case INT -> Arrays.mismatch((int[]) a, at, end, (int[]) b, from, length);
          case FLOAT -> Arrays.mismatch((float[]) a, at, end, (float[]) b, from, length);
          case BOOLEAN -> Arrays.mismatch((boolean[]) a, at, end, (boolean[]) b, from, length);
          case OBJECT ->
              Arrays.mismatch(
                  (Object[]) a,
                  at,
                  end,
                  (Object[]) b,
                  from,
                  length,
                  (x, y) -> sameObject(leaf, x, y) ? 0 : 1);
        };
    return found < 0 ? length : from + found;
  }

  /** Whether two cells hold the same value. All NaNs are the same, and the two zeros are not. */
  public static boolean sameCell(ValueType leaf, Object a, int aRow, Object b, int bRow) {
    if (a instanceof double[] cells) {
      return Double.compare(cells[aRow], ((double[]) b)[bRow]) == 0;
    } else if (a instanceof long[] cells) {
      return cells[aRow] == ((long[]) b)[bRow];
    } else if (a instanceof int[] cells) {
      return cells[aRow] == ((int[]) b)[bRow];
    } else if (a instanceof float[] cells) {
      return Float.compare(cells[aRow], ((float[]) b)[bRow]) == 0;
    } else if (a instanceof boolean[] cells) {
      return cells[aRow] == ((boolean[]) b)[bRow];
    }
    return sameObject(leaf, ((Object[]) a)[aRow], ((Object[]) b)[bRow]);
  }

  private static boolean sameObject(ValueType leaf, @Nullable Object a, @Nullable Object b) {
    return leaf.isOpaque() ? identical(a, b) : Objects.equals(a, b);
  }

  public static boolean identical(@Nullable Object a, @Nullable Object b) {
    return a == b;
  }
}
