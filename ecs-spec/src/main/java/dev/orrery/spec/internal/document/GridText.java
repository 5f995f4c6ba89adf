package dev.orrery.spec.internal.document;

import dev.orrery.ecs.WorldException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parses a grid of numbers from plain text, such as a map that a spreadsheet has saved. Cells may
 * be separated by commas, semicolons or white space.
 */
public final class GridText {
  /** The approximate memory that one cell uses while it is loaded into a world. */
  private static final int CELL_BYTES = 100;

  private static final Pattern FIRST_CELL =
      Pattern.compile("(?i)\\s*+\"?(?:[-+]?\\.?\\d|(?:true|false|nan)\\b)");
  private static final Pattern BLANKS = Pattern.compile("\\s++");

  private GridText() {}

  /**
   * Returns the cells of each non-empty line as strings. Returns null unless the body begins with a
   * number or a boolean.
   *
   * @throws DocumentException if the body cannot be decoded
   */
  public static @Nullable List<List<String>> read(
      byte[] body, @Nullable Charset charset, DocumentLimits limits) {
    String text = Encodings.decode(body, charset);
    if (!FIRST_CELL.matcher(text).lookingAt()) {
      return null;
    }
    // If semicolons or tabs separate the cells, a comma is a decimal mark.
    String separator =
        text.contains(";") ? ";" : text.contains("\t") || !text.contains(",") ? "" : ",";
    if (text.chars().filter(c -> c == ',' || c == ';' || c <= ' ').count() * CELL_BYTES
        > limits.maxTreeBytes()) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          "There is no memory for so many cells at once. Raise the heap.");
    }
    return text.lines()
        .filter(line -> !line.replace(separator, "").isBlank())
        .map(line -> cells(line.strip(), separator))
        .toList();
  }

  private static List<String> cells(String line, String separator) {
    Stream<String> cells =
        separator.isEmpty()
            ? BLANKS.splitAsStream(line)
            : Pattern.compile(separator).splitAsStream(line);
    return cells.map(cell -> cell.strip().replace("\"", "").replace(',', '.')).toList();
  }
}
