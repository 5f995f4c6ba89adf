package dev.orrery.service.internal.store;

import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.SqlParameterValue;

/**
 * Executes the SQL that writes {@link CommitBatch}es to the database. Only the {@link Committer}'s
 * thread uses it.
 *
 * <p>A batch is accepted only if the world's row has the batch's owner token and counts all earlier
 * commits. The token is a fencing token: it keeps out a process that has lost ownership of the
 * world. The count detects a server that has lost commits, as happens on failover to a lagging
 * replica.
 */
final class BatchWriter {
  /** Why the store rejected a batch. */
  enum Refusal {
    /** Another process has loaded the world. */
    MOVED,
    /** Another process has deleted or replaced the world. */
    DELETED,
    /** The store lacks commits that it has acknowledged. */
    LOST
  }

  /**
   * How many serial numbers each commit has for its table chunks. Serials derive from the commit's
   * number, so a retry uses the same ones and adds no duplicates.
   */
  static final long SERIALS_PER_COMMIT = 1 << 26;

  private final Database database;
  private final Retention retention;

  BatchWriter(Database database, Retention retention) {
    this.database = database;
    this.retention = retention;
  }

  /**
   * Commits the batches in one transaction. Returns those that were rejected, each with its reason.
   */
  Map<CommitBatch, Refusal> commit(List<CommitBatch> batches) {
    Map<CommitBatch, Refusal> refused =
        batches.stream().allMatch(batch -> batch.deletes)
            ? database.delete(sql -> write(sql, batches))
            : database.write(sql -> write(sql, batches));
    if (refused.containsValue(Refusal.LOST)) {
      database.noteInterruption();
    }
    return refused;
  }

  private Map<CommitBatch, Refusal> write(JdbcTemplate sql, List<CommitBatch> batches) {
    Map<CommitBatch, Refusal> refused = new HashMap<>();
    List<CommitBatch> living = new ArrayList<>();
    for (CommitBatch batch : batches) {
      if (batch.deletes) {
        delete(sql, batch.log.ownership);
        if (WorldRow.withId(sql, batch.log.id) != null) {
          refused.put(batch, Refusal.MOVED);
        }
      } else if ((batch.creates || batch.restart != null) && !begin(sql, batch)) {
        refused.put(batch, Refusal.LOST);
      } else {
        living.add(batch);
      }
    }
    // This locks each row too, so a new owner reads either all of the batch or none of it.
    int[] updated =
        sql.batchUpdate(
            "UPDATE worlds SET tick = ?, seq = ?, course = ?, summary = COALESCE(?, summary), commits = ? WHERE id = ? AND owner = ? AND commits >= ? AND "
                + Database.NOT_DELETED,
            living.stream().map(BatchWriter::headRow).toList());
    for (int i = 0; i < updated.length; i++) {
      if (updated[i] == 0) {
        refused.put(living.get(i), whyRefused(sql, living.get(i)));
      }
    }
    living.removeIf(refused::containsKey);
    sql.batchUpdate(
        "INSERT INTO journal (world, seq, tick, outcome, entry) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        living.stream().flatMap(BatchWriter::entryRows).toList());
    Receipt.writeAll(sql, living.stream().flatMap(batch -> batch.receipts.stream()).toList());
    for (CommitBatch batch : living) {
      TableRows.OF_WORLDS.append(
          sql, batch.log.id, 0, batch.rows.all(), batch.commitsBefore * SERIALS_PER_COMMIT);
      if (!batch.checkpoints.isEmpty()) {
        Checkpoints.add(sql, batch.log.id, batch.checkpoints, retention);
      }
    }
    return refused;
  }

  /**
   * Inserts or resets the world's row, for a batch that creates a world or restarts its history.
   * Returns false if the snapshot that it starts from is missing or incomplete.
   */
  private boolean begin(JdbcTemplate sql, CommitBatch batch) {
    WorldLog log = batch.log;
    Checkpoint first = batch.restart == null ? batch.checkpoints.get(0) : batch.restart;
    if (!Snapshots.isWhole(sql, first.id())) {
      return false;
    }
    if (log.replaced != null) {
      delete(sql, log.replaced);
    }
    if (batch.creates || !wasDeleted(sql, log)) {
      if (!batch.creates && !database.isShared()) {
        // A failover may have brought back an older world of this name. In a cluster the other
        // world could be newer, so it is left alone there.
        sql.update(database.deleteFrom("worlds") + " WHERE name = ? AND id <> ?", log.name, log.id);
      }
      sql.update(
          "INSERT INTO worlds (name, id, owner, tick, seq, course) VALUES (?, ?, ?, 0, 0, '') ON CONFLICT DO NOTHING",
          log.name,
          log.id,
          log.ownership.token());
    }
    if (batch.restart != null) {
      sql.update(
          "UPDATE worlds SET owner = ?, commits = ?, first_seq = ? WHERE id = ? AND owner IN (?, ?)",
          log.ownership.token(),
          batch.commitsBefore,
          first.seq(),
          log.id,
          log.ownership.token(),
          log.ownership.previousToken());
    }
    return true;
  }

  private void delete(JdbcTemplate sql, Ownership world) {
    sql.update(
        database.deleteFrom("worlds") + " WHERE id = ? AND (? OR owner IN (?, ?))",
        world.id(),
        world.token() == Ownership.ANY,
        world.token(),
        world.previousToken());
  }

  private Refusal whyRefused(JdbcTemplate sql, CommitBatch batch) {
    WorldLog log = batch.log;
    WorldRow row = WorldRow.withId(sql, log.id);
    if (row != null) {
      long owner = row.owner();
      return owner == log.ownership.token() || owner == log.ownership.previousToken()
          ? Refusal.LOST
          : Refusal.MOVED;
    }
    boolean nameTaken = batch.creates || batch.restart != null;
    return nameTaken || wasDeleted(sql, log) ? Refusal.DELETED : Refusal.LOST;
  }

  /**
   * Distinguishes a missing row that was deleted from one that a failover lost. If the row was
   * lost, so was the record of its creation in {@code world_changes}.
   */
  private boolean wasDeleted(JdbcTemplate sql, WorldLog log) {
    return !database.isServer()
        || !sql.queryForList("SELECT 1 FROM world_changes WHERE world = ?", log.id).isEmpty();
  }

  private static Object[] headRow(CommitBatch batch) {
    JournalHead head = batch.head;
    return new Object[] {
      head.tick(),
      head.seq(),
      head.runSettings(),
      new SqlParameterValue(Types.VARCHAR, batch.summary),
      batch.commitsBefore + 1,
      batch.log.id,
      batch.log.ownership.token(),
      batch.commitsBefore
    };
  }

  private static Stream<Object[]> entryRows(CommitBatch batch) {
    return batch.entries.stream()
        .map(
            entry ->
                new Object[] {
                  batch.log.id, entry.seq(), entry.tick(), entry.outcome(), entry.text()
                });
  }
}
