package dev.orrery.spec.internal.document;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A parser for CSV as spreadsheets save it: optional title lines, a header, and rows. The rows are
 * not kept in memory, but are parsed again on each pass.
 */
public final class Sheet {
  private final SourceText source;
  private final String text;
  private final int maxCellChars;
  private final SheetHeader header;

  /**
   * A row with at least one non-blank cell.
   *
   * @param line the line where the row begins, counted from 1
   * @param cells the cells, with null for an empty one. A pair of quotes is an empty string, unless
   *     the file quotes every header name
   * @param quoted the indexes of the cells that are in quotes
   */
  public record Row(int line, List<@Nullable String> cells, BitSet quoted) {}

  private Sheet(String text, DocumentLimits limits, Predicate<String> known) {
    this.source = new SourceText("CSV", text);
    this.text = text;
    this.maxCellChars = limits.maxStringChars();
    this.header = SheetHeader.find(source, known);
  }

  /**
   * Decodes a body and finds its header.
   *
   * @param charset the charset that the sender declared, or null
   * @param known whether a name is certainly a column name, which helps to tell a header from a
   *     title
   * @throws DocumentException if the body is not text or has no header
   */
  public static Sheet read(
      byte[] body, @Nullable Charset charset, DocumentLimits limits, Predicate<String> known) {
    if (beginsWith(body, 'P', 'K', 3, 4) || beginsWith(body, 0xD0, 0xCF, 0x11, 0xE0)) {
      throw new SourceText("CSV", "")
          .malformed(0, "", "it is a workbook or an archive. Save the sheet as \"CSV UTF-8\".");
    }
    String text = Encodings.decode(body, charset);
    // Some Windows tools still end a file with Ctrl-Z.
    boolean marked = text.endsWith("\u001a");
    return new Sheet(marked ? text.substring(0, text.length() - 1) : text, limits, known);
  }

  private static boolean beginsWith(byte[] body, int... start) {
    for (int i = 0; i < start.length; i++) {
      if (i >= body.length || (body[i] & 0xFF) != start[i]) {
        return false;
      }
    }
    return true;
  }

  /** The names of the columns, of which any may be empty. */
  public List<String> columns() {
    return header.names();
  }

  /** The line of the header, from 1. */
  public int headerLine() {
    return header.line();
  }

  /** Whether lines of text above the header were skipped. */
  public boolean hasTitle() {
    return header.titled();
  }

  /** The cell separator: a comma, a semicolon or a tab. */
  public char separator() {
    return header.separator();
  }

  /**
   * Passes each row to the visitor, until it returns false.
   *
   * @throws DocumentException if a quote is out of place, or a cell exceeds the length limit
   */
  public void visit(Predicate<Row> visitor) {
    Cursor cursor = new Cursor();
    while (cursor.at < text.length()) {
      if (cursor.takeLineEnd()) {
        continue;
      }
      Row row = cursor.row();
      if (!isEmpty(row) && !visitor.test(row)) {
        return;
      }
    }
  }

  private static boolean isEmpty(Row row) {
    for (String cell : row.cells) {
      if (cell != null && !cell.isBlank()) {
        return false;
      }
    }
    return true;
  }

  private final class Cursor {
    int at = header.end();
    int line = header.line() + 1;

    Row row() {
      Row row = new Row(line, new ArrayList<>(), new BitSet());
      do {
        if (row.cells.size() == SheetHeader.MAX_COLUMNS) {
          throw SheetHeader.tooWide(source, at);
        }
        row.quoted.set(row.cells.size(), source.charAt(afterSpaces()) == '"');
        row.cells.add(cell());
      } while (take(header.separator()));
      takeLineEnd();
      return row;
    }

    boolean takeLineEnd() {
      boolean returned = take('\r');
      boolean there = take('\n') || returned;
      line += there ? 1 : 0;
      return there;
    }

    private boolean take(char wanted) {
      boolean there = source.charAt(at) == wanted;
      at += there ? 1 : 0;
      return there;
    }

    private int afterSpaces() {
      int next = at;
      while (source.charAt(next) == ' ') {
        next++;
      }
      return next;
    }

    private boolean atEndOfCell() {
      int c = source.charAt(at);
      return c < 0 || c == header.separator() || c == '\n' || c == '\r';
    }

    private @Nullable String cell() {
      int start = at;
      int first = afterSpaces();
      boolean quoted = source.charAt(first) == '"';
      String cell = quoted ? quoted(first) : bare();
      if (cell.length() > maxCellChars && cell.codePointCount(0, cell.length()) > maxCellChars) {
        throw source.pastLimit(
            start, "", "a cell has more than " + maxCellChars + " characters. Shorten it.");
      }
      // A tool that quotes every header name also writes missing values as "".
      return cell.isEmpty() && (!quoted || header.quoted()) ? null : cell;
    }

    private String bare() {
      int start = at;
      // A cell with more than twice the limit in chars also exceeds it in code points, so stop
      // there.
      while (!atEndOfCell() && at - start <= 2L * maxCellChars) {
        at++;
      }
      String cell = text.substring(start, at);
      return header.padded() && atEndOfCell() ? cell.strip() : cell;
    }

    private String quoted(int opening) {
      at = opening + 1;
      do {
        at = text.indexOf('"', at) + 1;
        if (at == 0) {
          throw source.malformed(
              opening, "", "this quote is never closed. Close it, or double it if it is text.");
        }
      } while (take('"'));
      for (int i = opening; i < at; i++) {
        char c = text.charAt(i);
        line += c == '\n' || (c == '\r' && text.charAt(i + 1) != '\n') ? 1 : 0;
      }
      String cell = text.substring(opening + 1, at - 1).replace("\"\"", "\"");
      at = afterSpaces();
      if (!atEndOfCell()) {
        throw source.malformed(
            at,
            "",
            "text follows the end of the quotes that open at "
                + source.place(opening)
                + ". Put the whole cell in quotes, and double each quote inside it.");
      }
      return cell;
    }
  }
}
