package dev.orrery.spec.internal.document;

import static dev.orrery.spec.internal.document.Bodies.read;
import static dev.orrery.spec.internal.document.Bodies.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class NumberTypesTest {
  static Stream<Arguments> numerals() {
    return Stream.of(
        arguments("0", 0L),
        arguments("9223372036854775807", Long.MAX_VALUE),
        arguments("-9223372036854775808", Long.MIN_VALUE),
        arguments("9223372036854775808", BigInteger.ONE.shiftLeft(63)),
        arguments("3.0", 3.0),
        arguments("1e3", 1000.0),
        arguments("-0.0", -0.0),
        arguments("0.30000000000000004", 0.1 + 0.2),
        arguments("9007199254740992.0", 0x1p53),
        arguments("9007199254740993.0", (1L << 53) + 1),
        arguments("-9007199254740993.0", -(1L << 53) - 1),
        arguments("9007199254740993.5", 0x1p53 + 2),
        arguments("1e18", 1_000_000_000_000_000_000L),
        arguments("9223372036854775807.0", Long.MAX_VALUE),
        arguments("9223372036854775808.0", 0x1p63),
        arguments("1e-99999999999", 0.0));
  }

  @ParameterizedTest
  @MethodSource("numerals")
  void aNumeralMeansTheSameInBothFormats(String numeral, Object value) {
    assertThat(read(numeral, Format.JSON)).isEqualTo(value);
    assertThat(read(numeral, Format.YAML)).isEqualTo(value);
  }

  @ParameterizedTest
  @EnumSource
  void aNumberTooLargeOrTooLongIsPastALimit(Format format) {
    for (String numeral :
        List.of("1e309", "-1e99999999999", "9".repeat(1001), "0." + "1".repeat(1_000_000))) {
      assertThat(refusal(numeral, format).isPastLimit()).isTrue();
    }
  }
}
