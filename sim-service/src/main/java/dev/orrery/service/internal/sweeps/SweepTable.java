package dev.orrery.service.internal.sweeps;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.commands.Outcome;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.store.Claim;
import dev.orrery.service.internal.store.Database;
import dev.orrery.service.internal.store.Receipt;
import dev.orrery.spec.internal.data.ExactJson;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sweeps and their finished runs in the database, which is their only home. */
final class SweepTable {
  private static final int MAX_SWEEPS = 1000;
  private static final String SELECT =
      "SELECT name, id, total, done, failed FROM sweeps WHERE " + Database.NOT_DELETED;

  private final Database database;

  /** A run as it is stored. */
  record Stored(int number, String samples) {}

  SweepTable(Database database) {
    this.database = database;
  }

  /** Adds a sweep with no runs, and tells of it. */
  Outcome add(Plan plan, @Nullable Claim claim) {
    Sweep sweep = new Sweep(plan.name, Database.newId(), plan.total(), 0, 0);
    Outcome outcome = new Outcome(true, sweep.describe());
    return database.write(
        sql -> {
          if (requireNonNull(
                  sql.queryForObject(
                      "SELECT count(*) FROM sweeps WHERE " + Database.NOT_DELETED, Integer.class))
              >= MAX_SWEEPS) {
            throw new Problem(
                Problem.Kind.PAST_LIMIT, "There may be " + MAX_SWEEPS + " sweeps. Delete one.");
          }
          int added =
              sql.update(
                  "INSERT INTO sweeps (name, id, total, done, failed, plan) VALUES (?, ?, ?, 0, 0, ?) ON CONFLICT DO NOTHING",
                  sweep.name(),
                  sweep.id(),
                  sweep.total(),
                  plan.write());
          Receipt receipt = Receipt.of(claim, outcome);
          if (receipt != null) {
            receipt.checkIsFirst(sql);
          }
          if (added == 0) {
            throw WorldException.conflict(
                    "There is a sweep named '" + plan.name + "'. Use another name, or delete it.")
                .within(List.of("name"));
          }
          Receipt.writeAll(sql, Stream.ofNullable(receipt).toList());
          return outcome;
        });
  }

  /** All sweeps by name. */
  List<Sweep> all() {
    // Sorted here, since databases differ in how they order text.
    return select("").stream().sorted(Comparator.comparing(Sweep::name)).toList();
  }

  List<Sweep> running() {
    return select(" AND done < total");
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
                        row.getInt(5))));
  }

  Plan plan(Sweep sweep) {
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
    return Plan.read(found.get(0));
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

  /** Stores a run, unless it is there already or its sweep is gone. */
  void finish(long sweep, Run run) {
    String samples = ExactJson.write(run.samples());
    database.write(
        sql -> {
          // This locks the sweep's row, so that it cannot be deleted before the run is in.
          boolean added =
              sql.update(
                          "UPDATE sweeps SET done = done WHERE id = ? AND " + Database.NOT_DELETED,
                          sweep)
                      == 1
                  && sql.update(
                          "INSERT INTO sweep_runs (sweep, run, samples) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                          sweep,
                          run.number(),
                          samples)
                      == 1;
          return added
              ? sql.update(
                  "UPDATE sweeps SET done = done + 1, failed = failed + ? WHERE id = ?",
                  run.failed() ? 1 : 0,
                  sweep)
              : 0;
        });
  }

  /** Up to this many finished runs after one, in order. */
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
