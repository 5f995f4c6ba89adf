package dev.orrery.ecs;

/** The Java array type that stores a leaf. */
enum Width {
  BOOLEAN(boolean.class),
  INT(int.class),
  LONG(long.class),
  FLOAT(float.class),
  DOUBLE(double.class),
  OBJECT(Object.class);

  final Class<?> element;

  Width(Class<?> element) {
    this.element = element;
  }

  Object newArray(int length) {
    return java.lang.reflect.Array.newInstance(element, length);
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
