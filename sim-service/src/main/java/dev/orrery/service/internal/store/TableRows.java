package dev.orrery.service.internal.store;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.RowTable;
import dev.orrery.spec.internal.data.TableChunk;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Stores and reads the rows that simulation tables record, in chunks of about 64 KB. One constant
 * serves worlds, and the other the runs of sweeps.
 */
public enum TableRows {
  OF_WORLDS("world_rows", ""),
  OF_SWEEPS(
      "sweep_rows",
      " AND EXISTS (SELECT 1 FROM sweep_runs done WHERE done.sweep = chunk.owner AND done.run = chunk.run)");

  /** An estimate of the memory that one reader holds. */
  public static final long READER_BYTES = 3 << 20;

  private static final int CHUNKS_PER_PAGE = 4;

  private final String table;
  private final String finished;

  TableRows(String table, String finished) {
    this.table = table;
    this.finished = finished;
  }

  /**
   * A filter on rows, by tick and entity.
   *
   * @param from the first tick, and {@code to} the last
   * @param entity an id or a key; null for all
   */
  public record Range(long from, long to, @Nullable String entity) {
    /** Returns this range, cut off after the given tick. */
    public Range upTo(long tick) {
      return new Range(from, Math.min(to, tick), entity);
    }

    private boolean has(List<@Nullable Object> row) {
      return row.get(0) instanceof Long tick
          && tick >= from
          && tick <= to
          && (entity == null
              || entity.equals(row.get(2))
              || (row.get(1) instanceof Long id && entity.equals(id.toString())));
    }
  }

  private record Newest(long lastRow, long serial) {}

  private record Place(int run, long row) {
    boolean isAfter(Stored chunk) {
      return run > chunk.run || (run == chunk.run && row > chunk.lastRow);
    }
  }

  private record Stored(
      int run, long firstRow, long lastRow, int count, String columns, String cells) {}

  /**
   * Appends chunks, and deletes the oldest rows beyond each table's limit. Chunks are numbered from
   * {@code firstSerial}, and one that is already stored is skipped, so a retry is safe.
   */
  public void append(
      JdbcTemplate sql, long owner, int run, List<TableChunk> chunks, long firstSerial) {
    String where = " WHERE owner = ? AND name = ? AND run = ?";
    long serial = firstSerial;
    for (TableChunk chunk : chunks) {
      Newest newest =
          sql
              .query(
                  "SELECT last_row, serial FROM "
                      + table
                      + where
                      + " ORDER BY last_row DESC LIMIT 1",
                  (row, i) -> new Newest(row.getLong(1), row.getLong(2)),
                  owner,
                  chunk.table,
                  run)
              .stream()
              .findAny()
              .orElse(new Newest(0, Long.MIN_VALUE));
      long lastRow = newest.lastRow + chunk.count();
      if (newest.serial < serial && chunk.count() > 0) {
        sql.update(
            "INSERT INTO "
                + table
                + " (owner, name, run, last_row, first_row, row_count, serial, first_tick, last_tick, column_names, cells) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            owner,
            chunk.table,
            run,
            lastRow,
            newest.lastRow + 1,
            chunk.count(),
            serial,
            chunk.firstTick(),
            chunk.lastTick(),
            ExactJson.write(chunk.columns),
            chunk.text());
      }
      long dropped = lastRow - chunk.keep;
      if (newest.serial < serial && dropped > 0) {
        sql.update(
            "DELETE FROM " + table + where + " AND last_row <= ?",
            owner,
            chunk.table,
            run,
            dropped);
        sql.update(
            "UPDATE "
                + table
                + " SET first_row = ?"
                + where
                + " AND first_row <= ? AND last_row = (SELECT min(last_row) FROM "
                + table
                + where
                + ")",
            dropped + 1,
            owner,
            chunk.table,
            run,
            dropped,
            owner,
            chunk.table,
            run);
      }
      serial++;
    }
  }

  /**
   * Reads a range of a table's rows, oldest first. They are fetched lazily, a page at a time, while
   * the response is written.
   *
   * @param known the leading columns. Columns that appear only in stored rows come after them
   * @param heading gives, for a run number, the transformation to apply to that run's rows
   */
  public RowTable read(
      Database database,
      long owner,
      String name,
      List<String> known,
      Range range,
      IntFunction<UnaryOperator<List<@Nullable Object>>> heading) {
    String all = " FROM " + table + " chunk WHERE owner = ? AND name = ?" + finished;
    String wanted = all + " AND last_tick >= ? AND first_tick <= ?";
    List<String> columns =
        Stream.concat(
                known.stream(),
                database
                    .read(
                        sql ->
                            sql.query(
                                "SELECT column_names"
                                    + wanted
                                    + " GROUP BY column_names ORDER BY min(run), min(last_row)",
                                (row, i) -> row.getString(1),
                                owner,
                                name,
                                range.from,
                                range.to))
                    .stream()
                    .flatMap(names -> columnsIn(names).stream()))
            .distinct()
            .toList();
    BiFunction<Integer, Long, List<Stored>> pageAfter =
        (run, lastRow) ->
            database.read(
                sql ->
                    sql.query(
                        "SELECT run, first_row, last_row, row_count, column_names, cells"
                            + wanted
                            + " AND (run, last_row) > (?, ?) ORDER BY run, last_row LIMIT "
                            + CHUNKS_PER_PAGE,
                        (row, i) ->
                            new Stored(
                                row.getInt(1),
                                row.getLong(2),
                                row.getLong(3),
                                row.getInt(4),
                                row.getString(5),
                                row.getString(6)),
                        owner,
                        name,
                        range.from,
                        range.to,
                        run,
                        lastRow));
    List<Place> end =
        database.read(
            sql ->
                sql.query(
                    "SELECT run, last_row" + wanted + " ORDER BY run DESC, last_row DESC LIMIT 1",
                    (row, i) -> new Place(row.getInt(1), row.getLong(2)),
                    owner,
                    name,
                    range.from,
                    range.to));
    List<Stored> first = pageAfter.apply(0, 0L);
    long dropped =
        database.read(
            sql ->
                requireNonNull(
                    sql.queryForObject(
                        "SELECT coalesce(sum(oldest - 1), 0) FROM (SELECT min(first_row) AS oldest"
                            + all
                            + " GROUP BY run) runs",
                        Long.class,
                        owner,
                        name)));
    return new RowTable(
        columns,
        () ->
            Stream.iterate(
                    first,
                    page -> !page.isEmpty(),
                    page -> next(page.get(page.size() - 1), end, pageAfter))
                .flatMap(List::stream)
                .flatMap(
                    chunk ->
                        TableChunk.read(chunk.cells, columnsIn(chunk.columns), columns)
                            .skip(chunk.count - (chunk.lastRow - chunk.firstRow + 1))
                            .filter(range::has)
                            .map(heading.apply(chunk.run)))
                .iterator(),
        dropped);
  }

  /**
   * Fetches the page after a chunk. Throws if rows were deleted in the meantime, so that the
   * response is aborted instead of having a gap.
   *
   * @param end the last matching row at the time when reading began, if any
   */
  private static List<Stored> next(
      Stored last, List<Place> end, BiFunction<Integer, Long, List<Stored>> pageAfter) {
    List<Stored> page = pageAfter.apply(last.run, last.lastRow);
    if (page.isEmpty()
        ? end.stream().anyMatch(place -> place.isAfter(last))
        : page.get(0).run == last.run && page.get(0).firstRow != last.lastRow + 1) {
      throw WorldException.conflict(
          "Rows were dropped or deleted while the table was sent. Pause the world, or raise the table's keep.");
    }
    return page;
  }

  private static List<String> columnsIn(String json) {
    return ExactJson.read(json).elements().stream().map(Node::text).toList();
  }
}
