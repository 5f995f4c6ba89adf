package dev.orrery.hierarchy;

/** The sine and cosine of an angle: the same on every machine, and exact at each quarter turn. */
record Turn(double sin, double cos) {
  private static final Turn NONE = new Turn(0, 1);

  static Turn ofDegrees(double degrees) {
    if (degrees == 0) {
      return NONE;
    }
    // Both steps of the reduction are exact in degrees, which they would not be in radians.
    double reduced = degrees % 360;
    double quarters = Math.rint(reduced / 90);
    double rest = StrictMath.toRadians(reduced - 90 * quarters);
    double sin = StrictMath.sin(rest);
    double cos = StrictMath.cos(rest);
    return switch ((int) quarters & 3) {
      case 0 -> new Turn(sin, cos);
      case 1 -> new Turn(cos, -sin);
      case 2 -> new Turn(-sin, -cos);
      default -> new Turn(-cos, sin);
    };
  }
}
