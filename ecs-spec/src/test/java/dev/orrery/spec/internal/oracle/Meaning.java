package dev.orrery.spec.internal.oracle;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/** What the language's operations mean for plain values that are not null. */
final class Meaning {
  /** Nulls last, NaN just before them, and the two zeros tied. */
  static final Comparator<Object> ASCENDING =
      Comparator.nullsLast(
          (a, b) -> less(a, b) ? -1 : less(b, a) ? 1 : Boolean.compare(isNaN(a), isNaN(b)));

  private Meaning() {}

  static double real(Object number) {
    return ((Number) number).doubleValue();
  }

  static boolean isTrue(Object value) {
    return value instanceof Boolean flag && flag;
  }

  static boolean isNaN(Object value) {
    return value instanceof Double number && number.isNaN();
  }

  static Object arithmetic(String operator, Object a, Object b) {
    if (a instanceof Long x && b instanceof Long y && !operator.equals("/")) {
      return switch (operator) {
        case "+" -> x + y;
        case "-" -> x - y;
        case "*" -> x * y;
        case "min" -> x < y ? x : y;
        case "max" -> x > y ? x : y;
        default -> y == 0 ? null : (Object) Math.floorMod(x, y);
      };
    }
    return byAxis(
        a,
        b,
        (x, y) ->
            switch (operator) {
              case "+" -> x + y;
              case "-" -> x - y;
              case "*" -> x * y;
              case "/" -> x / y;
              case "min" -> Math.min(x, y);
              case "max" -> Math.max(x, y);
              default -> Math.copySign(x % y != 0 && (x < 0) != (y < 0) ? x % y + y : x % y, y);
            });
  }

  static Object byAxis(Object a, Object b, DoubleBinaryOperator operator) {
    double[] result =
        IntStream.range(0, 3)
            .mapToDouble(i -> operator.applyAsDouble(axis(a, i), axis(b, i)))
            .toArray();
    if (a instanceof Vec3 || b instanceof Vec3) {
      return new Vec3(result[0], result[1], result[2]);
    }
    return a instanceof Vec2 || b instanceof Vec2 ? new Vec2(result[0], result[1]) : result[0];
  }

  /** A number stands for itself on every axis. */
  static double axis(Object value, int axis) {
    if (value instanceof Vec2 v) {
      return new double[] {v.x(), v.y(), 0}[axis];
    }
    return value instanceof Vec3 v ? new double[] {v.x(), v.y(), v.z()}[axis] : real(value);
  }

  static Object clamp(Object value, Object a, Object b) {
    return arithmetic(
        "min", arithmetic("max", value, arithmetic("min", a, b)), arithmetic("max", a, b));
  }

  static double dot(Object a, Object b) {
    double flat = axis(a, 0) * axis(b, 0) + axis(a, 1) * axis(b, 1);
    return a instanceof Vec3 ? flat + axis(a, 2) * axis(b, 2) : flat;
  }

  static double length(Object v) {
    double squared = dot(v, v);
    return squared > 1e-270 && squared < 1e270
        ? Math.sqrt(squared)
        : StrictMath.hypot(StrictMath.hypot(axis(v, 0), axis(v, 1)), axis(v, 2));
  }

  static boolean less(Object a, Object b) {
    if (a instanceof Long x && b instanceof Long y) {
      return x < y;
    } else if (a instanceof Entity x) {
      return x.id() < ((Entity) b).id();
    } else if (a instanceof Boolean x) {
      return !x && (Boolean) b;
    }
    return a instanceof String x ? x.compareTo((String) b) < 0 : real(a) < real(b);
  }

  static boolean equal(Object a, Object b) {
    if (a instanceof List<?> x && b instanceof List<?> y) {
      return x.size() == y.size()
          && IntStream.range(0, x.size()).allMatch(i -> equal(x.get(i), y.get(i)));
    } else if (a instanceof Double
        || b instanceof Double
        || a instanceof Vec2
        || a instanceof Vec3) {
      return IntStream.range(0, 3).allMatch(i -> axis(a, i) == axis(b, i));
    }
    return a.equals(b);
  }

  /** The value with every int in it as a float. */
  static Object widened(Object value) {
    return value instanceof List<?> list
        ? list.stream().map(Meaning::widened).toList()
        : real(value);
  }

  /** What lies beyond the ints becomes the nearest of them. */
  static Object whole(Object number, RoundingMode mode) {
    if (!(number instanceof Double x)) {
      return number;
    } else if (x.isNaN()) {
      return null;
    }
    BigInteger exact =
        new BigDecimal(Math.max(-1e19, Math.min(1e19, x))).setScale(0, mode).toBigInteger();
    return exact.bitLength() < 64 ? exact.longValue() : x < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  static String text(Object value) {
    if (!(value instanceof Double x) || !Double.isFinite(x)) {
      return value.toString();
    } else if (x == 0) {
      return x.toString().replace(".0", "");
    }
    BigDecimal shortest =
        IntStream.rangeClosed(1, 17)
            .mapToObj(
                digits -> new BigDecimal(x).round(new MathContext(digits, RoundingMode.HALF_EVEN)))
            .filter(decimal -> Double.parseDouble(decimal.toString()) == x)
            .findFirst()
            .orElseThrow()
            .stripTrailingZeros();
    return Math.abs(x) >= 1e-6 && Math.abs(x) < 1e21
        ? shortest.toPlainString()
        : shortest.toString().replace('E', 'e');
  }

  static Object quotient(Object a, Object b) {
    if (real(b) == 0) {
      return null;
    }
    return a instanceof Long x && b instanceof Long y
        ? (Object) Math.floorDiv(x, y)
        : whole(real(a) / real(b), RoundingMode.FLOOR);
  }

  static Object indexOf(Object list, Object wanted) {
    List<?> elements = (List<?>) list;
    return IntStream.range(0, elements.size())
        .filter(i -> equal(elements.get(i), wanted))
        .mapToObj(i -> (long) i)
        .findFirst()
        .orElse(null);
  }

  static Object quantile(List<?> numbers, double share) {
    double[] sorted = numbers.stream().mapToDouble(Meaning::real).sorted().toArray();
    if (sorted.length == 0 || !(share >= 0 && share <= 1)) {
      return null;
    }
    double place = share * (sorted.length - 1);
    double below = sorted[(int) Math.floor(place)];
    return numbers.stream().anyMatch(Meaning::isNaN)
        ? Double.NaN
        : below == sorted[(int) Math.ceil(place)]
            ? below
            : below + (sorted[(int) Math.ceil(place)] - below) * (place % 1);
  }

  static Object deviation(List<Object> numbers) {
    double mean = numbers.stream().map(Meaning::real).reduce(0.0, Double::sum) / numbers.size();
    return numbers.size() < 2
        ? null
        : Math.sqrt(
            numbers.stream().map(n -> (real(n) - mean) * (real(n) - mean)).reduce(0.0, Double::sum)
                / (numbers.size() - 1));
  }

  static Vec2 rotated(Vec2 v, double angle) {
    double cos = StrictMath.cos(angle);
    double sin = StrictMath.sin(angle);
    return new Vec2(v.x() * cos - v.y() * sin, v.y() * cos + v.x() * sin);
  }

  /** The two zeros are one value, and so are all that are not a number. */
  static Object distinct(List<?> list) {
    Set<String> seen = new HashSet<>();
    return list.stream()
        .filter(element -> seen.add(element.toString().replaceAll("-0\\.0\\b", "0.0")))
        .toList();
  }
}
