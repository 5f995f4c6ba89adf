package dev.orrery.ecs.internal.values;

import dev.orrery.ecs.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The single values that are stored as immutable objects of the JDK, and written as text. */
@SuppressWarnings("ImmutableEnumChecker") // Types and zeros never change.
public enum Scalar {
  TIMESTAMP(
      Type.Kind.TIMESTAMP,
      Instant.EPOCH,
      "a timestamp, such as 2026-01-31T09:30:00Z, or seconds since 1970"),
  DURATION(Type.Kind.DURATION, Duration.ZERO, "a duration, such as PT1H30M, or seconds"),
  UUID(
      Type.Kind.UUID,
      new java.util.UUID(0, 0),
      "a uuid, such as 123e4567-e89b-12d3-a456-426614174000"),
  DECIMAL(Type.Kind.DECIMAL, BigDecimal.ZERO, "a decimal, in quotes if it has more than 15 digits");

  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** Like {@link DateTimeFormatter#ISO_DATE_TIME}, but +01:00 may also be +0100 or +01. */
  private static final DateTimeFormatter DATE_TIME =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .optionalStart()
          .parseLenient()
          .appendOffset("+HH", "Z")
          .appendPattern("['['VV']']")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  /** The year 10000. A greater number is most likely in milliseconds. */
  private static final BigDecimal MAX_SECONDS = BigDecimal.valueOf(253_402_300_800L);

  /** A double keeps so many decimal digits, whichever they are. */
  private static final MathContext SAFE_DIGITS = new MathContext(15);

  private static final Map<Type.Kind, Scalar> BY_KIND =
      Arrays.stream(values())
          .collect(Collectors.toMap(scalar -> scalar.type.kind, scalar -> scalar));

  final Object zero;
  final String expected;
  private final ValueType type;

  Scalar(Type.Kind kind, Object zero, String expected) {
    this.type = ValueType.leaf(kind, Width.OBJECT);
    this.zero = zero;
    this.expected = expected;
  }

  public ValueType type() {
    return type;
  }

  /** Null for a type of another kind. */
  public static @Nullable Scalar of(ValueType type) {
    return BY_KIND.get(type.kind);
  }

  static @Nullable Scalar of(Class<?> javaClass) {
    return Arrays.stream(values())
        .filter(scalar -> scalar.zero.getClass() == javaClass)
        .findFirst()
        .orElse(null);
  }

  /**
   * The value that text or a number stands for; null if there is none.
   *
   * @param exact the value as a number, if it is one or is text that spells one
   */
  public @Nullable Object read(@Nullable Object value, @Nullable BigDecimal exact) {
    try {
      if (zero.getClass().isInstance(value)) {
        return value;
      } else if (exact != null && (value instanceof Number || this != TIMESTAMP)) {
        return fromNumber(
            value instanceof Double || value instanceof Float
                ? new BigDecimal(value.toString())
                : exact,
            value instanceof Double);
      }
      return value instanceof String text ? fromText(text.strip()) : null;
    } catch (DateTimeException | ArithmeticException unreadable) {
      return null;
    }
  }

  private @Nullable Object fromNumber(BigDecimal number, boolean rounded) {
    return switch (this) {
      case TIMESTAMP ->
          number.abs().compareTo(MAX_SECONDS) < 0 ? Instant.EPOCH.plus(ofSeconds(number)) : null;
      case DURATION -> ofSeconds(number);
      case UUID -> null;
      case DECIMAL ->
          !rounded
              ? number
              : number.round(SAFE_DIGITS).compareTo(number) == 0 ? shortest(number) : null;
    };
  }

  private static Duration ofSeconds(BigDecimal seconds) {
    BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
    BigDecimal nanos =
        seconds.subtract(whole).movePointRight(9).setScale(0, RoundingMode.HALF_EVEN);
    return Duration.ofSeconds(whole.longValueExact(), nanos.longValue());
  }

  private static BigDecimal shortest(BigDecimal number) {
    BigDecimal stripped = number.stripTrailingZeros();
    return stripped.scale() < 0 ? stripped.setScale(0, RoundingMode.UNNECESSARY) : stripped;
  }

  private @Nullable Object fromText(String text) {
    return switch (this) {
      case TIMESTAMP -> timestamp(text);
      case DURATION -> Duration.parse(text);
      case UUID -> UUID_TEXT.matcher(text).matches() ? java.util.UUID.fromString(text) : null;
      case DECIMAL -> null;
    };
  }

  /** ISO 8601, with a space allowed for the T. What has no offset is in UTC. */
  private static Instant timestamp(String text) {
    String iso = text.replace(' ', 'T');
    if (iso.startsWith("+") || iso.startsWith("-")) {
      // Only this parser reaches the least and the greatest instant.
      return Instant.parse(iso);
    }
    TemporalAccessor time =
        DATE_TIME.parseBest(
            iso.length() == "2026-01-31".length() ? iso + "T00:00" : iso,
            OffsetDateTime::from,
            LocalDateTime::from);
    return time instanceof LocalDateTime local
        ? local.toInstant(ZoneOffset.UTC)
        : Instant.from(time);
  }

  /** A value as expressions see it: a time in seconds, a decimal as a float, and a uuid as text. */
  public Object toExpression(Object value) {
    return switch (this) {
      case TIMESTAMP -> seconds((Instant) value);
      case DURATION -> seconds((Duration) value);
      case UUID -> value.toString();
      case DECIMAL -> ((BigDecimal) value).doubleValue();
    };
  }

  private static double seconds(Instant time) {
    return time.getEpochSecond() + time.getNano() / 1e9;
  }

  private static double seconds(Duration span) {
    return span.getSeconds() + span.getNano() / 1e9;
  }

  /** The result of an expression without the digits that are only rounding errors. */
  public Object fromExpression(Object value) {
    if (!(value instanceof Double number) || !Double.isFinite(number)) {
      return value;
    }
    BigDecimal exact = new BigDecimal(number);
    return this == DECIMAL
        ? shortest(exact.round(SAFE_DIGITS))
        : exact.setScale(6, RoundingMode.HALF_EVEN);
  }
}
