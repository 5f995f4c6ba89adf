package dev.orrery.spec.internal.expression.runtime;

import java.math.BigDecimal;
import tools.jackson.core.io.NumberOutput;

/**
 * The arithmetic of the expression language, which gives the same results on every machine.
 * Compiled code calls these methods by name.
 */
public final class Maths {

  private Maths() {}

  public static long withoutLowestBit(long mask) {
    return mask & (mask - 1);
  }

  public static boolean less(int a, int b) {
    return a < b;
  }

  public static long abs(long a) {
    return Math.abs(a);
  }

  public static double abs(double a) {
    return Math.abs(a);
  }

  public static long min(long a, long b) {
    return Math.min(a, b);
  }

  public static double min(double a, double b) {
    return Math.min(a, b);
  }

  public static long max(long a, long b) {
    return Math.max(a, b);
  }

  public static double max(double a, double b) {
    return Math.max(a, b);
  }

  public static long clamp(long a, long b, long c) {
    return Math.max(Math.min(b, c), Math.min(a, Math.max(b, c)));
  }

  public static double clamp(double a, double b, double c) {
    return Math.max(Math.min(b, c), Math.min(a, Math.max(b, c)));
  }

  public static boolean less(long a, long b) {
    return a < b;
  }

  public static boolean less(double a, double b) {
    return a < b;
  }

  public static boolean atMost(long a, long b) {
    return a <= b;
  }

  public static boolean atMost(double a, double b) {
    return a <= b;
  }

  public static boolean equal(long a, long b) {
    return a == b;
  }

  public static boolean equal(double a, double b) {
    return a == b;
  }

  public static long modulo(long a, long b) {
    return Math.floorMod(a, b);
  }

  public static double modulo(double a, double b) {
    double rest = a % b;
    return rest == 0 ? Math.copySign(0, b) : (rest < 0) != (b < 0) ? rest + b : rest;
  }

  public static boolean hasQuotient(long a, long b) {
    return b != 0;
  }

  public static boolean hasQuotient(double a, double b) {
    return b != 0 && !Double.isNaN(a / b);
  }

  public static long quotient(long a, long b) {
    return Math.floorDiv(a, b);
  }

  public static long quotient(double a, double b) {
    return floor(a / b);
  }

  public static long sign(long a) {
    return Long.signum(a);
  }

  public static double sign(double a) {
    return Math.signum(a);
  }

  /** Returns one coordinate of a rotated vector. */
  public static double turned(double along, double across, double cos, double sin) {
    return along * cos + across * sin;
  }

  public static double lerp(double a, double b, double t) {
    return a + (b - a) * t;
  }

  public static long floor(double a) {
    return (long) Math.floor(a);
  }

  public static long ceil(double a) {
    return (long) Math.ceil(a);
  }

  /** Rounds to the nearest integer, with halves away from zero. */
  public static long round(double a) {
    return a < 0 && a > -0x1p62 ? -Math.round(-a) : Math.round(a);
  }

  public static double degrees(double radians) {
    return radians * (180 / Math.PI);
  }

  public static double radians(double degrees) {
    return degrees * (Math.PI / 180);
  }

  /**
   * Returns the length of a vector. It falls back to {@code hypot} where squaring would overflow or
   * underflow.
   */
  public static double length(double x, double y, double z) {
    double squared = x * x + y * y + z * z;
    boolean safe = squared > 0x1p-900 && squared < 0x1p900;
    return safe || (x == 0 && y == 0 && z == 0)
        ? Math.sqrt(squared)
        : StrictMath.hypot(StrictMath.hypot(x, y), z);
  }

  public static double unit(double axis, double length) {
    return length == 0 ? 0 : axis / length;
  }

  public static long bit(boolean a) {
    return a ? 1 : 0;
  }

  public static long differenceBit(long a, long b) {
    return ((a - b) | (b - a)) >>> 63;
  }

  public static boolean not(boolean a) {
    return !a;
  }

  public static boolean equal(boolean a, boolean b) {
    return a == b;
  }

  public static Object text(long a) {
    return Long.toString(a);
  }

  public static Object text(boolean a) {
    return Boolean.toString(a);
  }

  /**
   * Returns the shortest decimal that parses back to the same double. Before JDK 19, {@code
   * Double.toString} is sometimes longer.
   */
  public static Object text(double a) {
    if (!Double.isFinite(a)) {
      return Double.toString(a);
    } else if (a == 0) {
      return 1 / a < 0 ? "-0" : "0";
    }
    BigDecimal digits = new BigDecimal(NumberOutput.toString(a, true)).stripTrailingZeros();
    boolean plain = Math.abs(a) >= 1e-6 && Math.abs(a) < 1e21;
    return plain ? digits.toPlainString() : digits.toString().replace('E', 'e');
  }
}
