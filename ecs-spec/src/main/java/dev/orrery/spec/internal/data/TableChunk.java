package dev.orrery.spec.internal.data;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A batch of rows of one recorded table, held as the JSON text in which they are stored. All rows
 * have the same columns, and each begins with its tick.
 */
public final class TableChunk {
  /** A chunk takes no more rows once it has this many characters. */
  private static final int FULL = 1 << 16;

  public final String table;

  /** How many of the table's newest rows to keep. A value of 0 deletes all its rows. */
  public final long keep;

  public final List<String> columns;
  private final StringBuilder rows = new StringBuilder();
  private final long firstTick;
  private long lastTick;
  private int count;

  /** Creates an empty chunk whose first row will belong to this tick. */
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

  /**
   * Appends the rows of the table's next chunk if they are compatible and this one is not full, and
   * returns whether it did.
   */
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

  /** Returns the approximate memory that the chunk uses. */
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
   * Parses the text of a chunk, and rearranges each row from the chunk's own columns to the wanted
   * ones. A column that the chunk lacks is null.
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
