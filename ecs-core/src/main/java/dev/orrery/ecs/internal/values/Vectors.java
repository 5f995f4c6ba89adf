package dev.orrery.ecs.internal.values;

/** The arithmetic of vectors that geometries and spatial indexes must agree on. */
public final class Vectors {
  public static final int AXES = 3;

  // Between these, a length can be squared without overflow and without losing digits.
  public static final double LEAST_SQUARABLE = 0x1p-450;
  public static final double MOST_SQUARABLE = 0x1p450;

  private Vectors() {}

  public static double length(double x, double y, double z) {
    double plain = Math.sqrt(x * x + y * y + z * z);
    if (plain >= LEAST_SQUARABLE && plain <= MOST_SQUARABLE) {
      return plain;
    }
    // Scaling by a power of two changes no digit.
    double scale = plain > 1 ? 0x1p-600 : 0x1p600;
    double a = x * scale;
    double b = y * scale;
    double c = z * scale;
    return Math.sqrt(a * a + b * b + c * c) / scale;
  }
}
