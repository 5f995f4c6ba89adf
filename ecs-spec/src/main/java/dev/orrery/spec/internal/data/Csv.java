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

/** Writes rows of plain values as RFC 4180 text, in which no text can run as a formula. */
public final class Csv {
  /** Apostrophes are skipped too, so that a reader can always take exactly one off again. */
  private static final Pattern FORMULA = Pattern.compile("'*+(?:[\\t\\r\\n]|\\s*+[=+\\-@])");

  // Semicolons and tabs too: a spreadsheet that splits at them would find a new cell there.
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;\\t\\r\\n]");

  private final Writer out;

  /** Writes UTF-8 to the stream. */
  public Csv(OutputStream out) {
    this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
  }

  /** Something that has the form of a table. */
  public interface Table {
    /** Writes its header and its rows. */
    void writeTo(Csv csv) throws IOException;
  }

  /** A cell that holds JSON, whatever the value is. */
  public record AsJson(@Nullable Object value) {}

  /**
   * Writes one row. Null is an empty cell, empty text is a pair of quotes, and a value with parts
   * is JSON.
   */
  public void row(List<? extends @Nullable Object> cells) throws IOException {
    for (int i = 0; i < cells.size(); i++) {
      out.write(i == 0 ? "" : ",");
      out.write(cell(cells.get(i)));
    }
    out.write("\r\n");
  }

  /** Passes on what is buffered. */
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

  /** The text that a cell was written for. */
  static String unguard(String cell) {
    return cell.startsWith("'") && FORMULA.matcher(cell).lookingAt() ? cell.substring(1) : cell;
  }

  private static String quote(String text) {
    boolean plain = !text.isEmpty() && !NEEDS_QUOTES.matcher(text).find();
    return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
  }
}
