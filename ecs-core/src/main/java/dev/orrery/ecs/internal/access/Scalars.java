package dev.orrery.ecs.internal.access;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.internal.values.Scalar;
import dev.orrery.ecs.internal.values.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Converts the timestamps, durations, uuids and decimals in a plain value, for code that knows only
 * what JSON has. Each method gives the very same value if its type has none.
 */
public final class Scalars {
  private Scalars() {}

  /** Whether a type is one of these, or holds any. */
  public static boolean areIn(Type type) {
    return type.stored().holdsScalars();
  }

  /** With times as seconds, decimals as floats, and uuids as text. */
  public static @Nullable Object toExpression(Type type, @Nullable Object value) {
    return Values.mapScalars(type.stored(), value, Scalar::toExpression);
  }

  /**
   * The way back, as far as a write needs it: floats become exact numbers without their rounding
   * errors.
   */
  public static @Nullable Object fromExpression(Type type, @Nullable Object value) {
    return Values.mapScalars(type.stored(), value, Scalar::fromExpression);
  }

  /** With each as text, from which a write gives exactly the same value again. */
  public static @Nullable Object toText(Type type, @Nullable Object value) {
    return Values.mapScalars(type.stored(), value, (scalar, part) -> part.toString());
  }

  /** The seconds that a timestamp or duration in ISO 8601 stands for; null if the text is none. */
  public static @Nullable Object secondsOf(Type type, String text) {
    return toExpression(type, requireNonNull(Scalar.of(type.stored())).read(text, null));
  }

  /** A timestamp, duration or decimal, increased by a number from {@link #fromExpression}. */
  public static Object plus(Object value, Object amount) {
    BigDecimal exact =
        value instanceof Instant time
            ? seconds(time.getEpochSecond(), time.getNano())
            : value instanceof Duration span
                ? seconds(span.getSeconds(), span.getNano())
                : (BigDecimal) value;
    return amount instanceof BigDecimal more ? exact.add(more) : amount;
  }

  private static BigDecimal seconds(long whole, int nanos) {
    return BigDecimal.valueOf(whole).add(BigDecimal.valueOf(nanos, 9));
  }
}
