package dev.orrery.service.internal.store;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** What one world adds to the store in one transaction. Adding it twice is the same as once. */
final class Batch {
  final WorldLog log;
  final Commit commit = new Commit();
  final List<Entry> entries = new ArrayList<>();
  final List<Receipt> receipts = new ArrayList<>();
  final List<Checkpoint> checkpoints = new ArrayList<>();
  Head head;
  long bytes;
  boolean creates;
  boolean deletes;

  /** The owner token of the world whose name this one takes. */
  @Nullable Long replaces;

  Batch(WorldLog log, Head head) {
    this.log = log;
    this.head = head;
  }

  /** Writes them, but for those whose world has another owner by now, which it returns. */
  static List<Batch> writeAll(JdbcTemplate sql, List<Batch> batches, Retention retention) {
    batches.forEach(batch -> batch.createOrDelete(sql));
    List<Batch> living = batches.stream().filter(batch -> !batch.deletes).toList();
    // This locks each row too, so a new owner reads either all of the batch or none of it.
    int[] updated =
        sql.batchUpdate(
            "UPDATE worlds SET tick = ?, seq = ?, course = ? WHERE id = ? AND owner = ?",
            living.stream().map(Batch::headRow).toList());
    List<Batch> owned = new ArrayList<>();
    List<Batch> deposed = new ArrayList<>();
    for (int i = 0; i < updated.length; i++) {
      (updated[i] == 0 ? deposed : owned).add(living.get(i));
    }
    sql.batchUpdate(
        "INSERT INTO journal (world, seq, tick, outcome, entry) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        owned.stream().flatMap(Batch::entryRows).toList());
    Receipt.writeAll(sql, owned.stream().flatMap(batch -> batch.receipts.stream()).toList());
    for (Batch batch : owned) {
      if (!batch.checkpoints.isEmpty()) {
        Checkpoints.add(sql, batch.log.id, batch.checkpoints, retention);
      }
    }
    for (Batch batch : batches) {
      if (batch.deletes && batch.isOwnedByAnother(sql)) {
        deposed.add(batch);
      }
    }
    return deposed;
  }

  private void createOrDelete(JdbcTemplate sql) {
    if (deletes || replaces != null) {
      sql.update(
          "DELETE FROM worlds WHERE name = ? AND owner = ?",
          log.name,
          deletes ? Long.valueOf(log.owner) : replaces);
    }
    if (creates) {
      sql.update(
          "INSERT INTO worlds (name, id, owner, tick, seq, course) VALUES (?, ?, ?, 0, 0, '') ON CONFLICT DO NOTHING",
          log.name,
          log.id,
          log.owner);
    }
  }

  private boolean isOwnedByAnother(JdbcTemplate sql) {
    return !sql.queryForList("SELECT id FROM worlds WHERE id = ?", log.id).isEmpty();
  }

  private Object[] headRow() {
    return new Object[] {head.tick(), head.seq(), head.course(), log.id, log.owner};
  }

  private Stream<Object[]> entryRows() {
    return entries.stream()
        .map(
            entry ->
                new Object[] {log.id, entry.seq(), entry.tick(), entry.outcome(), entry.text()});
  }

  /** Tells all who wait that it is stored. */
  void succeed() {
    receipts.forEach(receipt -> receipt.claim().release());
    commit.succeed();
  }

  /** Tells all who wait that it will never be. */
  void abandon(RuntimeException reason) {
    receipts.forEach(receipt -> receipt.claim().release());
    commit.abandon(reason);
  }
}
