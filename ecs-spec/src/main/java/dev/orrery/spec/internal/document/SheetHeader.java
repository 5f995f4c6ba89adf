package dev.orrery.spec.internal.document;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The header line of a CSV file, and the dialect that is inferred from it.
 *
 * @param end the offset of the next line
 * @param quoted whether every name is in quotes
 * @param padded whether the names are padded with spaces
 * @param titled whether lines of text come before the header
 */
record SheetHeader(
    List<String> names,
    int line,
    int end,
    char separator,
    boolean quoted,
    boolean padded,
    boolean titled) {
  static final int MAX_COLUMNS = 16_384;

  private static final int MAX_CHARS = 1 << 20;
  private static final int MAX_TITLE_LINES = 20;
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][\\w.]*");
  private static final Pattern LETTER = Pattern.compile("\\p{L}");
  private static final Pattern FILLED = Pattern.compile("[^\\s,;\"]");
  private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=[,;\\t]\"?[,;\\t]*");
  private static final Pattern EDGES = Pattern.compile("^[\\h\"]++|(?<![\\h\"])[\\h\"]++$");

  /** Finds the header, which is the first line with text unless that looks like a title. */
  static SheetHeader find(SourceText source, Predicate<String> known) {
    List<SheetHeader> lines = new ArrayList<>();
    int at = 0;
    for (int line = 1; at < source.text().length() && lines.size() <= MAX_TITLE_LINES; line++) {
      String text = source.restOfLine(at);
      int end = at + text.length() + (source.text().startsWith("\r\n", at + text.length()) ? 2 : 1);
      if (text.length() > MAX_CHARS) {
        if (lines.isEmpty()) {
          throw source.pastLimit(at, "", "the header is too long. Use fewer columns.");
        }
        break;
      }
      if (!text.isEmpty() && FILLED.matcher(text).find() && !EXCEL_HINT.matcher(text).matches()) {
        lines.add(of(text, line, end, !lines.isEmpty()));
      }
      at = end;
    }
    if (lines.isEmpty()) {
      throw source.malformed(0, "", "it is empty. Begin with a header, such as key,hp.");
    }
    SheetHeader header = choose(lines, known);
    if (header.names.size() > MAX_COLUMNS) {
      throw tooWide(source, source.lineStart(Math.min(header.end, source.text().length()) - 2));
    }
    return header;
  }

  static DocumentException tooWide(SourceText source, int offset) {
    return source.pastLimit(
        offset, "", "a line has more than " + MAX_COLUMNS + " cells. Use fewer columns.");
  }

  private static SheetHeader of(String text, int line, int end, boolean titled) {
    char separator = ',';
    for (char other : new char[] {';', '\t'}) {
      separator = split(text, other).size() > split(text, separator).size() ? other : separator;
    }
    List<String> cells = split(text, separator);
    return new SheetHeader(
        cells.stream().map(EDGES::matcher).map(SheetHeader::withoutEdges).toList(),
        line,
        end,
        separator,
        cells.stream().allMatch(cell -> cell.isBlank() || cell.strip().startsWith("\"")),
        cells.stream().skip(1).anyMatch(cell -> cell.startsWith(" ")),
        titled);
  }

  private static String withoutEdges(Matcher edges) {
    return edges.replaceAll("");
  }

  /** Splits a line at the separator, except inside quotes. */
  private static List<String> split(String text, char separator) {
    List<String> cells = new ArrayList<>();
    boolean paired = text.chars().filter(c -> c == '"').count() % 2 == 0;
    boolean inQuotes = false;
    int start = 0;
    for (int at = 0; at < text.length() && cells.size() < MAX_COLUMNS; at++) {
      inQuotes ^= paired && text.charAt(at) == '"';
      if (text.charAt(at) == separator && !inQuotes) {
        cells.add(text.substring(start, at));
        start = at + 1;
      }
    }
    cells.add(text.substring(start));
    return cells;
  }

  /**
   * Chooses the header among the first lines. A data row of words can look like a header too. So a
   * line is skipped only in favour of a wider one, which could not be a row of its table, or if it
   * is a single cell that cannot be a column name.
   */
  private static SheetHeader choose(List<SheetHeader> lines, Predicate<String> known) {
    SheetHeader guess = lines.get(0);
    long widest = 0;
    boolean plausible = false;
    for (int i = 0; i < lines.size(); i++) {
      SheetHeader line = lines.get(i);
      boolean sure = line.filled().anyMatch(known);
      boolean valid = line.filled().allMatch(NAME.asMatchPredicate());
      boolean wordy =
          valid || (lines.get(0).isProse() && line.filled().allMatch(LETTER.asPredicate()));
      long width = line.filled().count();
      boolean continued = i + 1 < lines.size() && lines.get(i + 1).names.size() >= width;
      if (sure && (width > widest || (widest == 1 && valid && lines.get(0).isProse()))) {
        return line;
      }
      if (i > 0 && wordy && width > widest && continued && !plausible) {
        guess = line;
      }
      widest = Math.max(widest, width);
      plausible |= wordy && (width > 1 || line.hasRowLabels());
    }
    return guess;
  }

  /** Whether only the first name is empty, as when pandas or R write row labels. */
  private boolean hasRowLabels() {
    return names.size() > 1 && names.get(0).isEmpty() && filled().count() == names.size() - 1;
  }

  private boolean isProse() {
    return filled().noneMatch(NAME.asMatchPredicate());
  }

  private Stream<String> filled() {
    return names.stream().filter(name -> !name.isEmpty());
  }
}
