package dev.orrery.spec;

import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows of plain values under named columns. An entity is its id, and a value with parts is a map or
 * a list.
 */
public final class DataTable {
  private final List<String> columns;
  private final List<List<@Nullable Object>> rows;
  private final long dropped;

  DataTable(List<String> columns, List<List<@Nullable Object>> rows, long dropped) {
    this.columns = columns;
    this.rows = Collections.unmodifiableList(rows);
    this.dropped = dropped;
  }

  /** The names of its columns, of which the first is {@code tick}. */
  public List<String> getColumns() {
    return columns;
  }

  /** Its rows, oldest first. */
  public List<List<@Nullable Object>> getRows() {
    return rows;
  }

  /** How many older rows it lacks, because of the table's {@code keep}. */
  public long getDropped() {
    return dropped;
  }
}
