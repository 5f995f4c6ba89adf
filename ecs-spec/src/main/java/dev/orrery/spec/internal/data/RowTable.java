package dev.orrery.spec.internal.data;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rows under named columns, which may be fetched only as they are written.
 *
 * @param dropped how many rows were too old to be kept
 */
public record RowTable(List<String> columns, Iterable<List<@Nullable Object>> rows, long dropped)
    implements Csv.Table {
  @Override
  public void writeTo(Csv csv) throws IOException {
    csv.row(columns);
    for (List<@Nullable Object> row : rows) {
      csv.row(row);
    }
  }

  /** Its form in JSON. */
  public Map<String, @Nullable Object> describe() {
    return Json.object("columns", columns, "rows", rows, "dropped", dropped);
  }
}
