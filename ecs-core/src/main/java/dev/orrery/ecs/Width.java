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
  Object copyOf(Object array, int length) {
    return switch (this) {
      case DOUBLE -> Arrays.copyOf((double[]) array, length);
      case LONG -> Arrays.copyOf((long[]) array, length);
      case INT -> Arrays.copyOf((int[]) array, length);
      case FLOAT -> Arrays.copyOf((float[]) array, length);
      case BOOLEAN -> Arrays.copyOf((boolean[]) array, length);
      case OBJECT -> Arrays.copyOf((Object[]) array, length);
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
