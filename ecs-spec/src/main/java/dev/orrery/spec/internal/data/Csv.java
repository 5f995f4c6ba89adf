package dev.orrery.spec.internal.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberOutput;

/**
 * Writes rows of plain values as CSV (RFC 4180). Text that a spreadsheet would run as a formula is
 * escaped with a leading apostrophe.
 */
public final class Csv {
  /**
   * Matches text that needs escaping. Leading apostrophes are skipped, so that an import can always
   * remove exactly one.
   */
  private static final Pattern FORMULA = Pattern.compile("'*+(?:[\\t\\r\\n]|\\s*+[=+\\-@])");

  // Quote semicolons and tabs too, because some spreadsheets split cells at them.
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;\\t\\r\\n]");

  private final Writer out;

  /** Writes UTF-8 to the stream. */
  public Csv(OutputStream out) {
    this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
  }

  /** Data that can be written as CSV. */
  public interface Table {
    /** Writes its header and its rows. */
    void writeTo(Csv csv) throws IOException;
  }

  /** Wraps a value so that its cell is written as JSON, whatever its type. */
  public record AsJson(@Nullable Object value) {}

  /**
   * Writes one row. Null becomes an empty cell, an empty string becomes a pair of quotes, and a
   * map, list or vector becomes JSON.
   */
  public void row(List<? extends @Nullable Object> cells) throws IOException {
    for (int i = 0; i < cells.size(); i++) {
      out.write(i == 0 ? "" : ",");
      out.write(cell(cells.get(i)));
    }
    out.write("\r\n");
  }

  /** Flushes the buffered output to the stream. */
  public void flush() throws IOException {
    out.flush();
  }

  private static String cell(@Nullable Object value) {
    if (value instanceof String text) {
      return quote(FORMULA.matcher(text).lookingAt() ? "'" + text : text);
    } else if (value instanceof AsJson json) {
      return quote(Json.toText(json.value));
    } else if (value instanceof Double number) {
      String text = NumberOutput.toString(number, true);
      boolean ordinary = Math.abs(number) >= 1e-7 && Math.abs(number) < 1e21;
      return ordinary && text.contains("E")
          ? new BigDecimal(text).stripTrailingZeros().toPlainString()
          : text;
    } else if (value instanceof Entity entity) {
      return Long.toString(entity.id());
    } else if (value instanceof Map
        || value instanceof List
        || value instanceof Vec2
        || value instanceof Vec3) {
      return quote(Json.toText(value));
    }
    return value == null ? "" : value.toString();
  }

  /** Removes the apostrophe that was added to keep a cell from running as a formula. */
  static String unguard(String cell) {
    return cell.startsWith("'") && FORMULA.matcher(cell).lookingAt() ? cell.substring(1) : cell;
  }

  private static String quote(String text) {
    boolean plain = !text.isEmpty() && !NEEDS_QUOTES.matcher(text).find();
    return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
  }
}
