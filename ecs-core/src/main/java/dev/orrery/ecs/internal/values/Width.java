package dev.orrery.ecs.internal.values;

import java.util.Arrays;

/** The Java array type that stores a leaf. */
public enum Width {
  BOOLEAN(boolean.class, 1),
  INT(int.class, 4),
  LONG(long.class, 8),
  FLOAT(float.class, 4),
  DOUBLE(double.class, 8),
  OBJECT(Object.class, 8);

  public final Class<?> element;

  /** What an element takes; for a reference, at most. */
  public final int bytes;

  Width(Class<?> element, int bytes) {
    this.element = element;
    this.bytes = bytes;
  }

  public Object newArray(int length) {
    return switch (this) {
      case DOUBLE -> new double[length];
      case LONG -> new long[length];
      case INT -> new int[length];
      case FLOAT -> new float[length];
      case BOOLEAN -> new boolean[length];
      case OBJECT -> new Object[length];
    };
  }

  /** Unlike a new array and a copy into it, this does not zero the memory first. */
  Object copyOf(Object array, int from, int to) {
    return switch (this) {
      case DOUBLE -> Arrays.copyOfRange((double[]) array, from, to);
      case LONG -> Arrays.copyOfRange((long[]) array, from, to);
      case INT -> Arrays.copyOfRange((int[]) array, from, to);
      case FLOAT -> Arrays.copyOfRange((float[]) array, from, to);
      case BOOLEAN -> Arrays.copyOfRange((boolean[]) array, from, to);
      case OBJECT -> Arrays.copyOfRange((Object[]) array, from, to);
    };
  }

  /** Repeats the cell at {@code from} up to before {@code to}. */
  void repeat(Object array, int from, int to) {
    switch (this) {
      case DOUBLE -> Arrays.fill((double[]) array, from + 1, to, ((double[]) array)[from]);
      case LONG -> Arrays.fill((long[]) array, from + 1, to, ((long[]) array)[from]);
      case INT -> Arrays.fill((int[]) array, from + 1, to, ((int[]) array)[from]);
      case FLOAT -> Arrays.fill((float[]) array, from + 1, to, ((float[]) array)[from]);
      case BOOLEAN -> Arrays.fill((boolean[]) array, from + 1, to, ((boolean[]) array)[from]);
      case OBJECT -> Arrays.fill((Object[]) array, from + 1, to, ((Object[]) array)[from]);
    }
  }
}
