package dev.orrery.spec.internal.data;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the cells of an undeclared column show of its type. */
final class ColumnSurvey {
  /** How R, pandas, databases and spreadsheets write a missing value. */
  private static final Set<String> MISSING = Set.of("na", "n/a", "#n/a", "<na>", "null", "none");

  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d.*)?");
  private static final Pattern PADDED = Pattern.compile("-?[0-9]+[.,][0-9]*[1-9]0+");
  private static final int MAX_COMPARED = 1000;

  private final String name;

  /** Some numbers as they were first written, by what they are without zeros at the end. */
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

  /** Whether a cell of a column of numbers that nobody has declared is missing. */
  static boolean isMissingNumber(String cell) {
    return isMissing(cell) || cell.strip().equalsIgnoreCase("nan");
  }

  /** Looks at a filled cell, which may have quotes that it does not need. */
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

  /** All cells of the file must have been seen. */
  boolean isNumeric(Numerals numerals) {
    return mayBeNumeric() && (firstQuotedNumber == null || !numerals.hasBareNumbers());
  }

  boolean mayBeNumeric() {
    return filled > 0 && firstText == null;
  }

  /** Tells of a type that its author may not expect; otherwise null. */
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
