package dev.orrery.spec.internal.data;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Infers the type of an undeclared CSV column from its cells. The column is a number if every value
 * looks like one, and text otherwise.
 */
final class ColumnSurvey {
  /** How R, pandas, databases and spreadsheets write a missing value. */
  private static final Set<String> MISSING = Set.of("na", "n/a", "#n/a", "<na>", "null", "none");

  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d.*)?");
  private static final Pattern PADDED = Pattern.compile("-?[0-9]+[.,][0-9]*[1-9]0+");
  private static final int MAX_COMPARED = 1000;

  private final String name;

  /**
   * The first spelling of some numbers, keyed by the number without trailing zeros. It detects
   * codes such as 1.1 and 1.10 that would become the same value.
   */
  private final Map<String, String> spellings = new HashMap<>();

  private int filled;
  private int numberLike;
  private int bools;
  private int dates;
  private BadCells.@Nullable Cell firstText;
  private BadCells.@Nullable Cell firstQuotedNumber;
  private @Nullable String twins;

  ColumnSurvey(String name) {
    this.name = name;
  }

  static boolean isMissing(String cell) {
    return cell.length() <= 8 && MISSING.contains(cell.strip().toLowerCase(Locale.ROOT));
  }

  /** Whether a cell of an undeclared numeric column marks a missing value. Here NaN does too. */
  static boolean isMissingNumber(String cell) {
    return isMissing(cell) || cell.strip().equalsIgnoreCase("nan");
  }

  /**
   * Records a non-empty cell. The flag says whether it has quotes that its content does not
   * require.
   */
  void see(int line, String cell, boolean quoted, Numerals numerals) {
    if (isMissingNumber(cell)) {
      return;
    }
    filled++;
    String text = cell.strip();
    if (numerals.isNumber(cell)) {
      numberLike++;
      numerals.noteNumber(quoted);
      firstQuotedNumber =
          quoted && firstQuotedNumber == null
              ? new BadCells.Cell(line, name, cell)
              : firstQuotedNumber;
      compareSpelling(text);
    } else {
      numberLike += Numerals.looksLikeNumber(cell) ? 1 : 0;
      bools += text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false") ? 1 : 0;
      dates += DATE.matcher(text).matches() ? 1 : 0;
      firstText = firstText == null ? new BadCells.Cell(line, name, cell) : firstText;
    }
  }

  private void compareSpelling(String number) {
    if (twins == null && spellings.size() < MAX_COMPARED) {
      String bare =
          number.endsWith("0") && PADDED.matcher(number).matches()
              ? number.replaceFirst("0+$", "")
              : number;
      String first = spellings.putIfAbsent(bare, number);
      twins = first == null || first.equals(number) ? null : first + " and " + number;
    }
  }

  /** Whether the column holds numbers. Call it only after all cells of the file have been seen. */
  boolean isNumeric(Numerals numerals) {
    return mayBeNumeric() && (firstQuotedNumber == null || !numerals.hasBareNumbers());
  }

  boolean mayBeNumeric() {
    return filled > 0 && firstText == null;
  }

  /** Returns a warning if the inferred type may surprise the file's author, and otherwise null. */
  @Nullable String warning(Numerals numerals) {
    if (isNumeric(numerals)) {
      return twins == null
          ? null
          : "In the column '%s', %s became the same number. If they are codes or versions, add ?type=%1$s:string."
              .formatted(name, twins);
    }
    if (filled > 0 && (bools == filled || dates == filled)) {
      return "The column '%s' is text. To read it as what it seems to hold, add ?type=%1$s:%s."
          .formatted(name, bools > 0 ? "bool" : "timestamp");
    }
    BadCells.Cell cause = firstText != null ? firstText : firstQuotedNumber;
    return cause == null || 2L * numberLike < filled
        ? null
        : "The column '%s' is text, because line %d has %s%s. To have numbers, add ?type=%1$s:float."
            .formatted(
                name,
                cause.line(),
                Node.describe(cause.detail()),
                firstText == null ? " in quotes" : "");
  }
}
