package dev.orrery.service.internal.sweeps;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.store.Claim;
import dev.orrery.service.internal.store.Database;
import dev.orrery.service.internal.store.Receipt;
import dev.orrery.service.internal.store.TableRows;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.data.RowTable;
import dev.orrery.spec.internal.study.SweepPlan;
import java.sql.Types;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.SqlParameterValue;

/**
 * The SQL for sweeps and their finished runs. The database is the only record of a sweep, so every
 * node sees the same state and sweeps survive a restart.
 */
final class SweepTable {
  private static final int MAX_SWEEPS = 1000;
  private static final String SELECT =
      "SELECT name, id, total, done, failed, stopped, snapshot FROM sweeps WHERE "
          + Database.NOT_DELETED;

  private final Database database;

  /** A run as it is stored. */
  record Stored(int number, String samples) {}

  SweepTable(Database database) {
    this.database = database;
  }

  /** Inserts a sweep with no finished runs, and returns the reply for the client. */
  Outcome add(SweepPlan plan, @Nullable Long snapshot, boolean replace, @Nullable Claim claim) {
    Sweep sweep = new Sweep(plan.name, Database.newId(), plan.total(), 0, 0, false, snapshot);
    Outcome outcome = new Outcome(true, sweep.describe(plan));
    return database.write(
        sql -> {
          if (replace) {
            sql.update(database.deleteFrom("sweeps") + " WHERE name = ?", plan.name);
          }
          if (requireNonNull(
                  sql.queryForObject(
                      "SELECT count(*) FROM sweeps WHERE " + Database.NOT_DELETED, Integer.class))
              >= MAX_SWEEPS) {
            throw new Problem(
                Problem.Kind.PAST_LIMIT, "There may be " + MAX_SWEEPS + " sweeps. Delete one.");
          }
          int added =
              sql.update(
                  "INSERT INTO sweeps (name, id, total, done, failed, plan, snapshot) VALUES (?, ?, ?, 0, 0, ?, ?) ON CONFLICT DO NOTHING",
                  sweep.name(),
                  sweep.id(),
                  sweep.total(),
                  plan.write(),
                  new SqlParameterValue(Types.BIGINT, snapshot));
          Receipt receipt = Receipt.of(claim, outcome);
          if (receipt != null) {
            receipt.checkIsFirst(sql);
          }
          if (added == 0) {
            throw WorldException.conflict(
                    "There is a sweep named '"
                        + plan.name
                        + "'. Use another name, or add ?replace=true.")
                .within(List.of("name"));
          }
          Receipt.writeAll(sql, Stream.ofNullable(receipt).toList());
          return outcome;
        });
  }

  /** Returns all sweeps, sorted by name. */
  List<Sweep> all() {
    // Sorted here, since databases differ in how they order text.
    return select("").stream().sorted(Comparator.comparing(Sweep::name)).toList();
  }

  List<Sweep> running() {
    return select(" AND done < total AND stopped = 0");
  }

  Sweep get(String name) {
    List<Sweep> all = all();
    return all.stream()
        .filter(sweep -> sweep.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                WorldException.unknown(
                    WorldException.Kind.NOT_FOUND,
                    "sweep",
                    name,
                    all.stream().map(Sweep::name).toList()));
  }

  private List<Sweep> select(String where) {
    return database.read(
        sql ->
            sql.query(
                SELECT + where,
                (row, i) ->
                    new Sweep(
                        row.getString(1),
                        row.getLong(2),
                        row.getInt(3),
                        row.getInt(4),
                        row.getInt(5),
                        row.getInt(6) != 0,
                        row.getObject(7) == null ? null : row.getLong(7))));
  }

  SweepPlan plan(Sweep sweep) {
    List<String> found =
        database.read(
            sql ->
                sql.query(
                    "SELECT plan FROM sweeps WHERE id = ?",
                    (row, i) -> row.getString(1),
                    sweep.id()));
    if (found.isEmpty()) {
      throw new WorldException(
          WorldException.Kind.NOT_FOUND, "The sweep '" + sweep.name() + "' was deleted meanwhile.");
    }
    return SweepPlan.read(found.get(0));
  }

  void stop(Sweep sweep) {
    database.write(
        sql ->
            sql.update("UPDATE sweeps SET stopped = 1 WHERE id = ? AND done < total", sweep.id()));
  }

  void delete(Sweep sweep) {
    database.delete(sql -> sql.update(database.deleteFrom("sweeps") + " WHERE id = ?", sweep.id()));
  }

  /** The numbers of the finished runs. */
  BitSet finished(Sweep sweep) {
    BitSet finished = new BitSet();
    database
        .read(
            sql ->
                sql.query(
                    "SELECT run FROM sweep_runs WHERE sweep = ?",
                    (row, i) -> row.getInt(1),
                    sweep.id()))
        .forEach(finished::set);
    return finished;
  }

  /**
   * Stores pieces of runs in one transaction. Pieces are skipped if they are already stored, or if
   * their sweep has been deleted or stopped.
   */
  void store(List<RunWriter.Piece> pieces) {
    // Lock sweeps in the order of their ids, so that two nodes cannot deadlock.
    Map<Long, List<RunWriter.Piece>> bySweep =
        pieces.stream()
            .collect(
                Collectors.groupingBy(piece -> piece.job().id, TreeMap::new, Collectors.toList()));
    database.write(
        sql -> {
          bySweep.forEach((sweep, own) -> store(sql, sweep, own));
          return true;
        });
  }

  private static void store(JdbcTemplate sql, long sweep, List<RunWriter.Piece> pieces) {
    // This locks the sweep's row, so that it cannot be deleted before the runs are in.
    if (sql.update(
            "UPDATE sweeps SET done = done WHERE id = ? AND stopped = 0 AND "
                + Database.NOT_DELETED,
            sweep)
        == 0) {
      return;
    }
    pieces.forEach(
        piece ->
            TableRows.OF_SWEEPS.append(sql, sweep, piece.run(), piece.rows(), piece.firstSerial()));
    List<RunWriter.Piece> ended = pieces.stream().filter(piece -> piece.samples() != null).toList();
    int[] added =
        sql.batchUpdate(
            "INSERT INTO sweep_runs (sweep, run, samples) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
            ended.stream()
                .map(piece -> new Object[] {sweep, piece.run(), piece.samples()})
                .toList());
    int failed =
        IntStream.range(0, added.length).map(i -> ended.get(i).failed() ? added[i] : 0).sum();
    sql.update(
        "UPDATE sweeps SET done = done + ?, failed = failed + ? WHERE id = ?",
        IntStream.of(added).sum(),
        failed,
        sweep);
  }

  /** Reads a range of rows from one of the world's tables, across the sweep's finished runs. */
  RowTable rows(Sweep sweep, String table, TableRows.Range range) {
    SweepPlan plan = plan(sweep);
    List<String> columns = plan.tables().get(table);
    if (columns == null) {
      throw WorldException.unknown(
          WorldException.Kind.NOT_FOUND, "table", table, plan.tables().keySet());
    }
    RowTable rows =
        TableRows.OF_SWEEPS.read(database, sweep.id(), table, columns, range, plan::heading);
    return new RowTable(plan.columnsOf(table, rows.columns()), rows.rows(), rows.dropped());
  }

  /** Returns up to {@code limit} finished runs with numbers above {@code after}, in order. */
  List<Stored> runs(Sweep sweep, int after, int limit) {
    return database.read(
        sql ->
            sql.query(
                "SELECT run, samples FROM sweep_runs WHERE sweep = ? AND run > ? ORDER BY run LIMIT ?",
                (row, i) -> new Stored(row.getInt(1), row.getString(2)),
                sweep.id(),
                after,
                limit));
  }
}
