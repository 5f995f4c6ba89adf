package dev.orrery.spec.internal.document;

import dev.orrery.ecs.WorldException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads rows of numbers from plain text, as spreadsheets and other programs save a map. */
public final class GridText {
  /** About what one cell takes in memory, on its way into a world. */
  private static final int CELL_BYTES = 100;

  private static final Pattern FIRST_CELL =
      Pattern.compile("(?i)\\s*+\"?(?:[-+]?\\.?\\d|(?:true|false|nan)\\b)");
  private static final Pattern BLANKS = Pattern.compile("\\s++");

  private GridText() {}

  /**
   * The rows as lists of texts, without the lines that are empty. Null unless the body begins with
   * a number or a truth value.
   *
   * @throws DocumentException if it cannot be decoded, or is past a limit
   */
  public static @Nullable List<List<String>> read(
      byte[] body, @Nullable Charset charset, DocumentLimits limits) {
    String text = Encodings.decode(body, charset);
    if (!FIRST_CELL.matcher(text).lookingAt()) {
      return null;
    }
    // Where semicolons or tabs part the cells, a comma is a decimal mark.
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
