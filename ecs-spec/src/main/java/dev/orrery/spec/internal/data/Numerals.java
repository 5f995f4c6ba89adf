package dev.orrery.spec.internal.data;

import dev.orrery.ecs.WorldException;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses the numbers of one CSV file, which may use decimal commas and thousands separators. It
 * learns the file's conventions from all cells first, and rejects a number that remains ambiguous.
 */
final class Numerals {
  private static final int MAX_CHARS = 400;

  /**
   * An ordinary number. A leading zero or plus is excluded, as it suggests a code or a telephone
   * number.
   */
  private static final Pattern PLAIN =
      Pattern.compile("-?((0|[1-9][0-9]*)(\\.[0-9]+)?|\\.[0-9]+)([eE][+-]?[0-9]{1,3})?");

  private static final Pattern COMMA_DECIMAL = Pattern.compile("[+-]?[0-9]*,[0-9]+([eE].*)?");
  private static final Pattern POINT_DECIMAL = Pattern.compile("[+-]?[0-9]*\\.[0-9]+([eE].*)?");
  private static final Pattern AMBIGUOUS = Pattern.compile("[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}");
  private static final Pattern BY_POINTS = grouped("\\.", ",");
  private static final Pattern BY_COMMAS = grouped(",", "\\.");
  private static final Pattern BY_SPACES = grouped("[\\h'’]", "[.,]");
  private static final Pattern TWO_MARKS = Pattern.compile("[\\h'’.][0-9]+,|[\\h'’,][0-9]+\\.");
  private static final Pattern SPACES = Pattern.compile("[\\h'’]");
  private static final Pattern NUMERIC = Pattern.compile("[-+$€£(]*\\h?[0-9][0-9.,'’\\h%$€£)]*");

  /** The spellings of infinity and NaN that Python and R write. */
  private static final Map<String, String> NON_FINITE =
      Map.of("inf", "Infinity", "-inf", "-Infinity", "nan", "NaN");

  private final boolean decimalCommas;
  private boolean sawComma;
  private boolean sawPoint;
  private boolean sawBareNumber;

  Numerals(boolean decimalCommas) {
    this.decimalCommas = decimalCommas;
  }

  private static Pattern grouped(String between, String decimal) {
    return Pattern.compile(
        "[+-]?[1-9][0-9]{0,2}(" + between + "[0-9]{3})+(" + decimal + "[0-9]+)?");
  }

  /** Notes which decimal mark a cell uses. All cells must be seen before any is read. */
  void see(String cell) {
    if (decimalCommas && !sawComma && cell.length() <= MAX_CHARS) {
      String text = tidy(cell);
      sawComma = COMMA_DECIMAL.matcher(text).matches();
      sawPoint |= POINT_DECIMAL.matcher(text).matches() && !AMBIGUOUS.matcher(text).matches();
    }
  }

  void noteNumber(boolean quoted) {
    sawBareNumber |= !quoted;
  }

  /** Whether the file has unquoted numbers, in which case quotes are taken to mark text. */
  boolean hasBareNumbers() {
    return sawBareNumber;
  }

  /**
   * Whether the cell is unmistakably a number, so that a column of such cells needs no declared
   * type.
   */
  boolean isNumber(String cell) {
    if (cell.length() > MAX_CHARS) {
      return false;
    }
    String text = tidy(cell);
    // Digit groups count only if a decimal mark follows, which rules out 192.168.100.200 and 555
    // 123 456.
    return PLAIN.matcher(decimalCommas ? text.replace(',', '.') : text).matches()
        || (TWO_MARKS.matcher(text).find() && ungroup(text) != null);
  }

  /** Whether a person would take the cell for a number, as they would 12% or 1 200. */
  static boolean looksLikeNumber(String cell) {
    return cell.length() <= MAX_CHARS && NUMERIC.matcher(tidy(cell)).matches();
  }

  /**
   * Rewrites a number with a decimal point and no thousands separators. Text that is not a number
   * is left for the caller to reject.
   *
   * @param whole whether it must be an integer, so that 1.200 cannot mean 1.2
   */
  String normalize(String cell, boolean whole) {
    if (cell.length() > MAX_CHARS) {
      return cell;
    }
    String text = tidy(cell);
    if (isDigits(text)) {
      return text;
    }
    boolean foreignMark =
        decimalCommas ? text.contains(".") && (sawComma || !sawPoint) : text.contains(",");
    if (foreignMark && AMBIGUOUS.matcher(text).matches()) {
      if (whole && !text.endsWith("000")) {
        return text.replaceAll("[.,]", "");
      }
      String mark = decimalCommas ? "," : ".";
      throw WorldException.invalid(
          "'%s' could be %s or %s. Write one of those, with no mark between thousands."
              .formatted(text, text.replaceAll("[.,]", ""), text.replaceAll("[.,]", mark)));
    }
    if (POINT_DECIMAL.matcher(text).matches()) {
      return text;
    }
    if (COMMA_DECIMAL.matcher(text).matches()) {
      if (!decimalCommas) {
        throw WorldException.invalid(
            "'%s' has a decimal comma, which needs semicolons between the columns. Write %s."
                .formatted(text, text.replace(',', '.')));
      }
      return text.replace(',', '.');
    }
    String ungrouped = ungroup(text);
    return ungrouped != null
        ? ungrouped
        : NON_FINITE.getOrDefault(text.toLowerCase(Locale.ROOT), text);
  }

  private static @Nullable String ungroup(String text) {
    if (BY_POINTS.matcher(text).matches()) {
      return text.replace(".", "").replace(',', '.');
    } else if (BY_COMMAS.matcher(text).matches()) {
      return text.replace(",", "");
    } else if (BY_SPACES.matcher(text).matches()) {
      return SPACES.matcher(text).replaceAll("").replace(',', '.');
    }
    return null;
  }

  static boolean isDigits(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return !text.isEmpty();
  }

  private static String tidy(String cell) {
    return cell.replace('\u00a0', ' ').replace('−', '-').strip();
  }
}
