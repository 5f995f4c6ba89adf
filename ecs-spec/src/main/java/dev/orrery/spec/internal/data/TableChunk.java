package dev.orrery.spec.internal.data;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of one table that have the same columns, as the JSON in which they are stored. Each row
 * begins with its tick.
 */
public final class TableChunk {
  /** A chunk takes no more rows once it has this many characters. */
  private static final int FULL = 1 << 16;

  public final String table;

  /** How many of the table's newest rows are kept. 0 deletes all that it has. */
  public final long keep;

  public final List<String> columns;
  private final StringBuilder rows = new StringBuilder();
  private final long firstTick;
  private long lastTick;
  private int count;

  /** One with no rows yet, whose first will be of this tick. */
  public TableChunk(String table, long keep, List<String> columns, long tick) {
    this.table = table;
    this.keep = keep;
    this.columns = columns;
    this.firstTick = tick;
    this.lastTick = tick;
  }

  /** Adds a row. */
  public void add(List<@Nullable Object> row) {
    rows.append(count++ == 0 ? "" : ",").append(ExactJson.write(row));
  }

  /** Takes over the rows of the next chunk of its table if they fit, and tells whether it has. */
  boolean absorb(TableChunk next) {
    if (isFull()
        || count == 0
        || next.count == 0
        || keep != next.keep
        || !columns.equals(next.columns)) {
      return false;
    }
    rows.append(',').append(next.rows);
    count += next.count;
    lastTick = next.lastTick;
    return true;
  }

  /** Whether further rows belong in another chunk. */
  public boolean isFull() {
    return rows.length() >= FULL;
  }

  /** The number of its rows. */
  public int count() {
    return count;
  }

  /** About the memory that it takes. */
  public int bytes() {
    return 200 + rows.length();
  }

  public long firstTick() {
    return firstTick;
  }

  public long lastTick() {
    return lastTick;
  }

  /** Its rows as a JSON array, which {@link #read} takes. */
  public String text() {
    return "[" + rows + "]";
  }

  /**
   * The rows of a chunk's text, with their cells moved from its own columns to the wanted ones. A
   * cell that it lacks is null.
   */
  public static Stream<List<@Nullable Object>> read(
      String text, List<String> own, List<String> wanted) {
    int[] places = wanted.stream().mapToInt(own::indexOf).toArray();
    return ((List<?>) requireNonNull(ExactJson.read(text).value()))
        .stream()
            .map(
                row -> {
                  List<@Nullable Object> cells = new ArrayList<>(places.length);
                  for (int place : places) {
                    cells.add(place < 0 ? null : ((List<?>) row).get(place));
                  }
                  return cells;
                });
  }
}
