package dev.orrery.spec.internal.expression;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import tools.jackson.core.io.NumberOutput;

/**
 * Arithmetic as expressions mean it, the same on every machine. Compiled code calls these by name.
 */
final class Maths {
  /** The JVM's instruction for an operation, and the type of its result. */
  record Instruction(int opcode, Class<?> result) {}

  private Maths() {}

  /**
   * The instruction that an operation on operands of this type is; null if it is one of the methods
   * below.
   */
  static @Nullable Instruction instruction(String name, Class<?> type) {
    return switch (name) {
      case "add" -> new Instruction(Code.opcode(type, Opcodes.IADD), type);
      case "subtract" -> new Instruction(Code.opcode(type, Opcodes.ISUB), type);
      case "multiply" -> new Instruction(Code.opcode(type, Opcodes.IMUL), type);
      case "negate" -> new Instruction(Code.opcode(type, Opcodes.INEG), type);
      case "divide" -> new Instruction(Opcodes.DDIV, double.class);
      case "widen" -> new Instruction(Opcodes.L2D, double.class);
      case "lowHalf" -> new Instruction(Opcodes.L2I, int.class);
      case "truncate" -> new Instruction(Opcodes.D2L, long.class);
      default -> null;
    };
  }

  static long withoutLowestBit(long mask) {
    return mask & (mask - 1);
  }

  static boolean less(int a, int b) {
    return a < b;
  }

  static long abs(long a) {
    return Math.abs(a);
  }

  static double abs(double a) {
    return Math.abs(a);
  }

  static long min(long a, long b) {
    return Math.min(a, b);
  }

  static double min(double a, double b) {
    return Math.min(a, b);
  }

  static long max(long a, long b) {
    return Math.max(a, b);
  }

  static double max(double a, double b) {
    return Math.max(a, b);
  }

  static long clamp(long a, long b, long c) {
    return Math.max(Math.min(b, c), Math.min(a, Math.max(b, c)));
  }

  static double clamp(double a, double b, double c) {
    return Math.max(Math.min(b, c), Math.min(a, Math.max(b, c)));
  }

  static boolean less(long a, long b) {
    return a < b;
  }

  static boolean less(double a, double b) {
    return a < b;
  }

  static boolean atMost(long a, long b) {
    return a <= b;
  }

  static boolean atMost(double a, double b) {
    return a <= b;
  }

  static boolean equal(long a, long b) {
    return a == b;
  }

  static boolean equal(double a, double b) {
    return a == b;
  }

  static long modulo(long a, long b) {
    return Math.floorMod(a, b);
  }

  static double modulo(double a, double b) {
    double rest = a % b;
    return rest == 0 ? Math.copySign(0, b) : (rest < 0) != (b < 0) ? rest + b : rest;
  }

  static boolean hasQuotient(long a, long b) {
    return b != 0;
  }

  static boolean hasQuotient(double a, double b) {
    return b != 0 && !Double.isNaN(a / b);
  }

  static long quotient(long a, long b) {
    return Math.floorDiv(a, b);
  }

  static long quotient(double a, double b) {
    return floor(a / b);
  }

  static long sign(long a) {
    return Long.signum(a);
  }

  static double sign(double a) {
    return Math.signum(a);
  }

  /** One axis of a turned vector. */
  static double turned(double along, double across, double cos, double sin) {
    return along * cos + across * sin;
  }

  static double lerp(double a, double b, double t) {
    return a + (b - a) * t;
  }

  static long floor(double a) {
    return (long) Math.floor(a);
  }

  static long ceil(double a) {
    return (long) Math.ceil(a);
  }

  /** Halves go away from zero. */
  static long round(double a) {
    return a < 0 && a > -0x1p62 ? -Math.round(-a) : Math.round(a);
  }

  static double degrees(double radians) {
    return radians * (180 / Math.PI);
  }

  static double radians(double degrees) {
    return degrees * (Math.PI / 180);
  }

  /** Where squaring would overflow or lose all digits, the axes are scaled first. */
  static double length(double x, double y, double z) {
    double squared = x * x + y * y + z * z;
    boolean safe = squared > 0x1p-900 && squared < 0x1p900;
    return safe || (x == 0 && y == 0 && z == 0)
        ? Math.sqrt(squared)
        : StrictMath.hypot(StrictMath.hypot(x, y), z);
  }

  static double unit(double axis, double length) {
    return length == 0 ? 0 : axis / length;
  }

  static long bit(boolean a) {
    return a ? 1 : 0;
  }

  static long differenceBit(long a, long b) {
    return ((a - b) | (b - a)) >>> 63;
  }

  static boolean not(boolean a) {
    return !a;
  }

  static boolean equal(boolean a, boolean b) {
    return a == b;
  }

  static Object text(long a) {
    return Long.toString(a);
  }

  static Object text(boolean a) {
    return Boolean.toString(a);
  }

  /** The shortest decimal that reads back. Before 19, the JDK's own is sometimes longer. */
  static Object text(double a) {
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
