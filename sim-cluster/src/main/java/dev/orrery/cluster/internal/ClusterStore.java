package dev.orrery.cluster.internal;

import static java.util.Objects.requireNonNull;

import dev.orrery.service.internal.store.Checkpoint;
import dev.orrery.service.internal.store.Database;
import dev.orrery.service.internal.store.Receipt;
import dev.orrery.service.internal.store.WorldRow;
import dev.orrery.service.internal.store.WorldStore;
import dev.orrery.spec.internal.data.TableChunk;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The database operations that only a cluster needs, such as inserting a world for another node to
 * load and polling for worlds that other nodes have changed.
 */
final class ClusterStore {
  private static final int MAX_REPLACEMENTS = 100;

  private final Database database;
  private final WorldStore store;

  /**
   * The worlds that were created, taken over or deleted since a given transaction id.
   *
   * @param next the transaction id to pass to the next poll
   */
  record Changes(List<String> names, long next) {}

  ClusterStore(Database database, WorldStore store) {
    this.database = database;
    this.store = store;
  }

  /**
   * Inserts a world for its owning node to load. Returns false if the name is taken.
   *
   * @param replace whether to first delete any world of that name, whichever node runs it
   */
  boolean deposit(
      WorldRow world,
      Checkpoint first,
      List<TableChunk> rows,
      boolean replace,
      @Nullable Receipt receipt) {
    return database.write(
        sql -> {
          boolean added = false;
          // A DELETE that waited for a concurrent replacement does not see the row which that one
          // inserted, so retry.
          for (int tries = replace ? MAX_REPLACEMENTS : 1; tries > 0 && !added; tries--) {
            if (replace) {
              sql.update("DELETE FROM worlds WHERE name = ?", world.name());
            }
            added =
                sql.update(
                        "INSERT INTO worlds (name, id, owner, tick, seq, course, summary) VALUES (?, ?, 0, ?, 0, ?, ?) ON CONFLICT DO NOTHING",
                        world.name(),
                        world.id(),
                        world.head().tick(),
                        world.head().runSettings(),
                        world.summary())
                    == 1;
          }
          if (receipt != null) {
            receipt.checkIsFirst(sql);
          }
          if (added) {
            store.addFirst(sql, world.id(), first, rows);
            Receipt.writeAll(sql, Stream.ofNullable(receipt).toList());
          }
          return added;
        });
  }

  /** The names of all worlds, in order. */
  List<String> names() {
    return database
        .read(sql -> sql.query("SELECT name FROM worlds", (row, i) -> row.getString(1)))
        .stream()
        .sorted()
        .toList();
  }

  int count() {
    return database.read(
        sql -> requireNonNull(sql.queryForObject("SELECT count(*) FROM worlds", Integer.class)));
  }

  /**
   * Returns the changes since a point, possibly repeating some that were returned before. A point
   * is the id of the oldest transaction that was open at the previous poll, so a change that
   * commits late is not missed.
   */
  Changes changesSince(long point) {
    return database.read(
        sql -> {
          long next =
              requireNonNull(
                  sql.queryForObject(
                      "SELECT txid_snapshot_xmin(txid_current_snapshot())", Long.class));
          return new Changes(
              sql.query(
                  "SELECT DISTINCT name FROM world_changes WHERE txid >= ?",
                  (row, i) -> row.getString(1),
                  point),
              next);
        });
  }
}
