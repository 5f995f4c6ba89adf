package dev.orrery.spec.internal.document;

import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * Converts a well-formed numeral to a Long, a BigInteger or a Double, by the same rules for JSON
 * and YAML.
 */
final class NumberTypes {
  /** The longest numeral allowed, because converting digits takes quadratic time. */
  static final int MAX_CHARS = 1000;

  /** Any decimal numeral of this length fits a long. */
  static final int SAFE_LONG_CHARS = 18;

  private NumberTypes() {}

  static Number whole(String numeral, int radix, TreeBuilder tree) {
    if (radix == 10 && numeral.length() <= SAFE_LONG_CHARS) {
      return Long.valueOf(numeral);
    }
    checkLength(numeral, tree);
    BigInteger value = new BigInteger(numeral, radix);
    if (value.bitLength() < Long.SIZE) {
      return value.longValue();
    }
    return value;
  }

  static Number fractional(String numeral, TreeBuilder tree) {
    checkLength(numeral, tree);
    double value = Double.parseDouble(numeral);
    if (Double.isInfinite(value)) {
      throw tree.pastLimit(
          "the number "
              + SourceText.quote(numeral)
              + " is too large. Keep it within ±1.79e308, or put it in quotes if it is text.");
    }
    if (Math.abs(value) >= 0x1p53 && Math.abs(value) <= 0x1p63) {
      BigDecimal exact = new BigDecimal(numeral);
      BigInteger whole = exact.toBigInteger();
      if (exact.compareTo(new BigDecimal(whole)) == 0
          && whole.bitLength() < Long.SIZE
          && whole.abs().compareTo(BigInteger.ONE.shiftLeft(53)) > 0) {
        return whole.longValue();
      }
    }
    return value;
  }

  private static void checkLength(String numeral, TreeBuilder tree) {
    if (numeral.length() > MAX_CHARS) {
      throw tree.pastLimit(
          "the number "
              + SourceText.quote(numeral)
              + " is longer than "
              + MAX_CHARS
              + " characters. Round it, or put it in quotes if it is text.");
    }
  }
}
