package dev.orrery.ecs;

import java.util.Arrays;

/** The Java array type that stores a leaf. */
enum Width {
  BOOLEAN(boolean.class, 1),
  INT(int.class, 4),
  LONG(long.class, 8),
  FLOAT(float.class, 4),
  DOUBLE(double.class, 8),
  OBJECT(Object.class, 8);

  final Class<?> element;

  /** What an element takes; for a reference, at most. */
  final int bytes;

  Width(Class<?> element, int bytes) {
    this.element = element;
    this.bytes = bytes;
  }

  Object newArray(int length) {
    return java.lang.reflect.Array.newInstance(element, length);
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

  void copy(Object from, int fromRow, Object to, int toRow) {
    switch (this) {
      case DOUBLE -> ((double[]) to)[toRow] = ((double[]) from)[fromRow];
      case LONG -> ((long[]) to)[toRow] = ((long[]) from)[fromRow];
      case INT -> ((int[]) to)[toRow] = ((int[]) from)[fromRow];
      case FLOAT -> ((float[]) to)[toRow] = ((float[]) from)[fromRow];
      case BOOLEAN -> ((boolean[]) to)[toRow] = ((boolean[]) from)[fromRow];
      case OBJECT -> ((Object[]) to)[toRow] = ((Object[]) from)[fromRow];
    }
  }
}
