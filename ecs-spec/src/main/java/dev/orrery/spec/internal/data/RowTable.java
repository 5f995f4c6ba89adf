package dev.orrery.spec.internal.data;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A table of rows with named columns. The rows may be fetched lazily, while they are written out.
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

  /** Returns the table in its JSON form. */
  public Map<String, @Nullable Object> describe() {
    return Json.object("columns", columns, "rows", rows, "dropped", dropped);
  }

  /** Returns a view of this table with at most {@code limit} rows. */
  public RowTable first(long limit) {
    Iterable<List<@Nullable Object>> limited =
        () -> StreamSupport.stream(rows.spliterator(), false).limit(limit).iterator();
    return new RowTable(columns, limited, dropped);
  }
}
