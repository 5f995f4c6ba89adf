package dev.orrery.spec.internal.document;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Character tests shared by the JSON and YAML readers, and error messages for characters that are
 * usually pasted in by accident.
 */
final class Characters {
  private Characters() {}

  static boolean isLineBreak(int c) {
    return c == '\n' || c == '\r';
  }

  static boolean isSpace(int c) {
    return c == ' ' || c == '\t' || isLineBreak(c);
  }

  static boolean isCurlyQuote(int c) {
    return c >= 0x2018 && c <= 0x201F;
  }

  /**
   * Whether a character looks like a space or is invisible, although neither format treats it as
   * white space.
   */
  static boolean isInvisible(int c) {
    return c > 0x7F && (Character.isSpaceChar(c) || c == 0x200B || c == 0x2060 || c == 0xFEFF);
  }

  static String code(int c) {
    return String.format(Locale.ROOT, "U+%04X", c);
  }

  /**
   * Returns an error message for a character that word processors and web pages insert, or null for
   * any other.
   */
  static @Nullable String complaint(int c) {
    if (isCurlyQuote(c)) {
      return "there is a curly quote ("
          + (char) c
          + "). Replace curly quotes with straight ones (\").";
    }
    if (c == 0xA0 || c == 0x202F) {
      return "there is a non-breaking space (" + code(c) + "). Replace it with an ordinary space.";
    }
    if (isInvisible(c) || (Character.isISOControl(c) && !isSpace(c))) {
      return "there is an invisible character ("
          + code(c)
          + "). Remove it, or replace it with an ordinary space.";
    }
    if (c == 0x2212 || c == 0x2013 || c == 0x2014) {
      return "there is a typographic dash (" + (char) c + "). Replace it with a hyphen (-).";
    }
    return null;
  }
}
