package dev.orrery.service.internal.store;

import dev.orrery.service.internal.http.Problem;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stored worlds. */
public final class Store implements AutoCloseable {
  private static final int ENTRIES_PER_PAGE = 512;
  private static final int BYTES_PER_PAGE = 1 << 20;
  private static final long TIDY_SECONDS = 5;
  private static final long DRAFT_MILLIS = TimeUnit.HOURS.toMillis(1);
  private static final int MAX_REPLACEMENTS = 100;
  private static final int TIDIED_AT_ONCE = 5000;

  private final Database database;
  private final Retention retention;
  private final Snapshots snapshots;
  private final Committer committer;
  private final ScheduledExecutorService janitor;

  /** The worlds in this database, which the caller closes after this. */
  public Store(Database database, Retention retention) {
    this.database = database;
    this.retention = retention;
    this.snapshots = new Snapshots(database);
    this.committer = new Committer(database, retention);
    this.janitor = Executors.newSingleThreadScheduledExecutor(Daemons.named("orrery-janitor-"));
    var unused =
        janitor.scheduleWithFixedDelay(this::tidy, TIDY_SECONDS, TIDY_SECONDS, TimeUnit.SECONDS);
  }

  /** How much of each world's past is kept. */
  public Retention retention() {
    return retention;
  }

  /** The bytes of snapshots. */
  public Snapshots snapshots() {
    return snapshots;
  }

  /** Whether other processes use it too. */
  public boolean isShared() {
    return database.isShared();
  }

  /** Whether it took nothing when it was last tried. */
  public boolean isAway() {
    return committer.isAway();
  }

  /** How many transactions have committed the changes of worlds. */
  public long commitCount() {
    return committer.commitCount();
  }

  /** All stored worlds by name. */
  public Map<String, Tenure> tenures() {
    return selectTenures("");
  }

  /** The stored world of this name, or null. */
  public @Nullable Tenure tenure(String name) {
    return selectTenures("WHERE name = ?", name).get(name);
  }

  private Map<String, Tenure> selectTenures(String where, Object... arguments) {
    return database
        .read(
            sql ->
                sql.query(
                    "SELECT name, id, owner FROM worlds " + where,
                    (row, i) ->
                        Map.entry(row.getString(1), new Tenure(row.getLong(2), row.getLong(3))),
                    arguments))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /**
   * Adds a world for any process to {@link #take}, and tells whether its name was free.
   *
   * @param replace whether to delete a world of that name, whoever runs it
   */
  public boolean deposit(
      String name, String course, Checkpoint first, boolean replace, @Nullable Receipt receipt) {
    long id = Database.newId();
    return database.write(
        sql -> {
          boolean added = false;
          // A DELETE that has waited for another replacement does not see the row that this added.
          for (int tries = replace ? MAX_REPLACEMENTS : 1; tries > 0 && !added; tries--) {
            if (replace) {
              sql.update("DELETE FROM worlds WHERE name = ?", name);
            }
            added =
                sql.update(
                        "INSERT INTO worlds (name, id, owner, tick, seq, course) VALUES (?, ?, 0, ?, 0, ?) ON CONFLICT DO NOTHING",
                        name,
                        id,
                        first.tick(),
                        course)
                    == 1;
          }
          if (receipt != null) {
            receipt.checkIsFirst(sql);
          }
          if (added) {
            Checkpoints.add(sql, id, List.of(first), retention);
            Receipt.writeAll(sql, Stream.ofNullable(receipt).toList());
          }
          return added;
        });
  }

  /**
   * Begins the log of a new world. Its first commit adds the world, and deletes the one it
   * replaces.
   */
  public WorldLog create(
      String name,
      String course,
      Checkpoint first,
      @Nullable WorldLog replaced,
      @Nullable Receipt receipt) {
    WorldLog log =
        new WorldLog(
            committer, name, Database.newId(), Database.newId(), new Head(first.tick(), 0, course));
    log.create(first, replaced, receipt);
    return log;
  }

  /** Takes a world over, so that no earlier owner can commit for it. Null if there is none. */
  public @Nullable WorldLog take(String name) {
    long owner = Database.newId();
    List<WorldLog> found =
        database.write(
            sql ->
                sql.query(
                    "UPDATE worlds SET owner = ? WHERE name = ? RETURNING id, tick, seq, course",
                    (row, i) ->
                        new WorldLog(
                            committer,
                            name,
                            row.getLong(1),
                            owner,
                            new Head(row.getLong(2), row.getLong(3), row.getString(4))),
                    owner,
                    name));
    return found.isEmpty() ? null : found.get(0);
  }

  /** A world's checkpoints, oldest first. */
  public List<Checkpoint> checkpoints(WorldLog world) {
    return database.read(sql -> Checkpoints.of(sql, world.id));
  }

  /** The next few of a world's journal entries after one, up to those of a tick. */
  public List<Entry> entries(WorldLog world, long afterSeq, long lastTick) {
    int length = pageLength(world, afterSeq);
    List<Entry> page =
        database.read(
            sql ->
                sql.query(
                    "SELECT seq, tick, entry, outcome FROM journal WHERE world = ? AND seq > ? ORDER BY seq LIMIT ?",
                    (row, i) ->
                        new Entry(
                            row.getLong(1), row.getLong(2), row.getString(3), row.getString(4)),
                    world.id,
                    afterSeq,
                    length));
    return page.stream().takeWhile(entry -> entry.tick() <= lastTick).toList();
  }

  /** A page ends with the entry that fills it, since one entry can be as large as a body. */
  private int pageLength(WorldLog world, long afterSeq) {
    List<Long> sizes =
        database.read(
            sql ->
                sql.query(
                    "SELECT octet_length(entry) FROM journal WHERE world = ? AND seq > ? ORDER BY seq LIMIT ?",
                    (row, i) -> row.getLong(1),
                    world.id,
                    afterSeq,
                    ENTRIES_PER_PAGE));
    int length = 0;
    for (long bytes = 0; length < sizes.size() && bytes < BYTES_PER_PAGE; length++) {
      bytes += sizes.get(length);
    }
    return length;
  }

  /**
   * Deletes the snapshots that were dropped or never taken up, and the receipts that have expired.
   */
  void tidy() {
    try {
      database.renewTenancy();
      long longAgo = System.currentTimeMillis() - DRAFT_MILLIS;
      // A stalled batch may name a draft of any age.
      if (committer.stalledMillis() < longAgo) {
        database.write(
            sql ->
                sql.update(
                    "UPDATE snapshots SET tick = 0 WHERE world IS NULL AND begun_at < ?", longAgo));
      }
      database
          .read(
              sql ->
                  sql.query(
                      "SELECT id FROM snapshots WHERE world IS NULL AND tick IS NOT NULL LIMIT ?",
                      (row, i) -> row.getLong(1),
                      TIDIED_AT_ONCE))
          .forEach(snapshots::discard);
      Receipt.expire(database, TIDIED_AT_ONCE);
    } catch (Problem storeAway) {
      // The next round finds them again.
    }
  }

  @Override
  public void close() {
    janitor.shutdownNow();
    committer.close();
  }
}
