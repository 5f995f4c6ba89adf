package dev.orrery.service.internal.store;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes what is no longer needed, in steps that keep no commit waiting for long. */
final class Janitor implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Janitor.class);
  private static final long ROUND_SECONDS = 5;
  private static final long DRAFT_MILLIS = TimeUnit.HOURS.toMillis(1);
  private static final int ROWS_PER_STEP = 1000;
  private static final int CHUNKS_PER_STEP = 32;
  private static final int MAX_DAMAGED = 1000;

  private final Database database;
  private final Snapshots snapshots;
  private final Committer committer;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("orrery-janitor-"));

  /** The ids of what cannot be deleted, as its pages cannot be read. */
  private final Set<Long> damaged = new HashSet<>();

  Janitor(Database database, Snapshots snapshots, Committer committer) {
    this.database = database;
    this.snapshots = snapshots;
    this.committer = committer;
    var unused =
        thread.scheduleWithFixedDelay(this::tidy, ROUND_SECONDS, ROUND_SECONDS, TimeUnit.SECONDS);
    // A full disk gets its room back as soon as something has been deleted.
    unused = thread.scheduleWithFixedDelay(this::tidyIfAway, 1, 1, TimeUnit.SECONDS);
  }

  private void tidyIfAway() {
    if (committer.isAway() && !database.isServer()) {
      tidy();
    }
  }

  synchronized void tidy() {
    List<Runnable> chores =
        List.of(
            database::renewLock,
            this::dropOldDrafts,
            () ->
                deleteMarked(
                    "worlds",
                    new Parts("journal", "world", ROWS_PER_STEP),
                    new Parts("world_rows", "owner", CHUNKS_PER_STEP)),
            () ->
                deleteMarked(
                    "sweeps",
                    new Parts("sweep_runs", "sweep", ROWS_PER_STEP),
                    new Parts("sweep_rows", "owner", CHUNKS_PER_STEP)),
            () ->
                forEachId("snapshots WHERE world IS NULL AND tick IS NOT NULL", snapshots::discard),
            () -> Receipt.expire(database, ROWS_PER_STEP),
            this::forgetOldChanges,
            database::shrink);
    for (Runnable chore : chores) {
      try {
        chore.run();
      } catch (StoreException | OutOfMemoryError notNow) {
        // The next round finds the same work again.
      }
    }
  }

  /** Marks the snapshots that no world or sweep has taken up as due for deletion. */
  private void dropOldDrafts() {
    long longAgo = System.currentTimeMillis() - DRAFT_MILLIS;
    // A stalled batch may name a draft of any age.
    if (committer.stalledMillis() < longAgo) {
      database.delete(
          sql ->
              sql.update(
                  "UPDATE snapshots SET tick = 0 WHERE world IS NULL AND begun_at < ? AND NOT EXISTS (SELECT 1 FROM sweeps WHERE sweeps.snapshot = snapshots.id)",
                  longAgo));
    }
  }

  /**
   * The rows of a table that belong to a world or a sweep by this column, and how many of them one
   * step deletes.
   */
  private record Parts(String table, String owner, int perStep) {
    String step() {
      return "DELETE FROM %1$s WHERE rowid IN (SELECT rowid FROM %1$s WHERE %2$s = ? LIMIT %3$d)"
          .formatted(table, owner, perStep);
    }
  }

  /** Finishes what {@link Database#deleteFrom} has begun: first a row's parts, and then the row. */
  private void deleteMarked(String table, Parts... parts) {
    if (database.isServer()) {
      return;
    }

    forEachId(
        // These are the names that begin with a slash, found by the index.
        table + " WHERE name > '/' AND name < '0'",
        id -> {
          for (Parts part : parts) {
            int deleted;
            do {
              deleted = database.delete(sql -> sql.update(part.step(), id));
            } while (deleted > 0);
          }
          database.delete(sql -> sql.update("DELETE FROM " + table + " WHERE id = ?", id));
        });
  }

  private void forEachId(String rows, LongConsumer deletion) {
    List<Long> ids =
        database.read(
            sql ->
                sql.query(
                    "SELECT id FROM " + rows + " LIMIT ?",
                    (row, i) -> row.getLong(1),
                    ROWS_PER_STEP + MAX_DAMAGED));
    for (long id : ids) {
      try {
        if (!damaged.contains(id)) {
          deletion.accept(id);
        }
      } catch (StoreException e) {
        if (e.kind() != StoreException.Kind.DAMAGED || damaged.size() == MAX_DAMAGED) {
          throw e;
        }
        damaged.add(id);
        log.warn("The room of a deleted world or sweep cannot be freed. {}", e.getMessage());
      }
    }
  }

  private void forgetOldChanges() {
    if (database.isServer()) {
      database.delete(
          sql ->
              sql.update("DELETE FROM world_changes WHERE changed_at < now() - interval '1 day'"));
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
