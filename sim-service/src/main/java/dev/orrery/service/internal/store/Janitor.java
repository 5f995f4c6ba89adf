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

/**
 * The background task that deletes data that is no longer needed: soft-deleted worlds and sweeps,
 * unused snapshots and expired receipts. It also renews the store's lock and shrinks the SQLite
 * file. It runs every five seconds on its own thread, and uses small transactions so that it never
 * delays a commit for long.
 */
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

  /** The ids of rows that cannot be deleted because their database pages are corrupt. */
  private final Set<Long> damaged = new HashSet<>();

  Janitor(Database database, Snapshots snapshots, Committer committer) {
    this.database = database;
    this.snapshots = snapshots;
    this.committer = committer;
    var unused =
        thread.scheduleWithFixedDelay(this::tidy, ROUND_SECONDS, ROUND_SECONDS, TimeUnit.SECONDS);
    // While the disk is full, run every second, so that a deletion frees space promptly.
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
        // The next round retries the same work.
      } catch (RuntimeException unexpected) {
        // If it escaped, the executor would cancel all later rounds.
        log.error("A cleanup of the store failed, and will be tried again", unexpected);
      }
    }
  }

  /** Marks old draft snapshots for deletion if no world or sweep refers to them. */
  private void dropOldDrafts() {
    long longAgo = System.currentTimeMillis() - DRAFT_MILLIS;
    // A stalled batch may refer to a draft of any age, so wait until none has stalled for a while.
    if (committer.stalledMillis() < longAgo) {
      database.delete(
          sql ->
              sql.update(
                  "UPDATE snapshots SET tick = 0 WHERE world IS NULL AND begun_at < ? AND NOT EXISTS (SELECT 1 FROM sweeps WHERE sweeps.snapshot = snapshots.id)",
                  longAgo));
    }
  }

  /**
   * A child table of worlds or sweeps, with its foreign key column and the number of rows to delete
   * per transaction.
   */
  private record Parts(String table, String owner, int perStep) {
    String step() {
      return "DELETE FROM %1$s WHERE rowid IN (SELECT rowid FROM %1$s WHERE %2$s = ? LIMIT %3$d)"
          .formatted(table, owner, perStep);
    }
  }

  /**
   * Completes the soft deletes of {@link Database#deleteFrom}: first a row's child rows, and then
   * the row itself.
   */
  private void deleteMarked(String table, Parts... parts) {
    if (database.isServer()) {
      return;
    }

    forEachId(
        // This range selects the names that begin with a slash, and can use the index.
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
