package dev.orrery.service.internal.store;

import dev.orrery.spec.internal.data.RowTable;
import dev.orrery.spec.internal.data.TableChunk;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * The entry point to the worlds in the database. It reads their rows, checkpoints and journals, and
 * opens the {@link WorldLog} through which each is written. It owns the {@link Committer} and
 * {@link Janitor} threads, and is thread-safe.
 */
public final class WorldStore implements AutoCloseable {
  private static final int ENTRIES_PER_PAGE = 512;
  private static final int BYTES_PER_PAGE = 1 << 20;

  private final Database database;
  private final Retention retention;
  private final Snapshots snapshots;
  private final Committer committer;
  private final Janitor janitor;

  /** Opens the store on a database. The caller must close the store before the database. */
  public WorldStore(Database database, Retention retention) {
    this.database = database;
    this.retention = retention;
    this.snapshots = new Snapshots(database);
    this.committer = new Committer(database, retention);
    this.janitor = new Janitor(database, snapshots, committer);
  }

  /** How much of each world's past is kept. */
  public Retention retention() {
    return retention;
  }

  /** Returns the storage for the bytes of snapshots. */
  public Snapshots snapshots() {
    return snapshots;
  }

  /** Whether other processes may use this store too. */
  public boolean isShared() {
    return database.isShared();
  }

  /** Whether the database was unreachable or full at the last attempt to write. */
  public boolean isAway() {
    return committer.isAway();
  }

  /** How many transactions have committed the changes of worlds. */
  public long commitCount() {
    return committer.commitCount();
  }

  /**
   * Throws if a deletion could not be committed now. SQLite accepts deletions even when its disk is
   * full.
   */
  public void checkDeletable() {
    if (isAway() && database.isServer()) {
      throw StoreException.away();
    }
  }

  /** A number that changes whenever the store may have lost commits. */
  public long interruptions() {
    return database.interruptions();
  }

  /** All stored worlds. */
  public List<WorldRow> rows() {
    return database.read(sql -> WorldRow.select(sql, ""));
  }

  /** The stored world of this name, or null. */
  public @Nullable WorldRow row(String name) {
    return database.read(sql -> WorldRow.named(sql, name));
  }

  /**
   * Adds the first snapshot and table rows of a world, in the transaction that has just inserted
   * it.
   */
  public void addFirst(JdbcTemplate sql, long world, Checkpoint first, List<TableChunk> rows) {
    if (!Snapshots.isWhole(sql, first.id())) {
      throw StoreException.away();
    }
    Checkpoints.add(sql, world, List.of(first), retention);
    TableRows.OF_WORLDS.append(sql, world, 0, rows, -BatchWriter.SERIALS_PER_COMMIT);
  }

  /**
   * Begins the log of a new world. Its first commit adds the world, and deletes the one it
   * replaces.
   */
  public WorldLog create(
      WorldRow row,
      Checkpoint first,
      List<TableChunk> rows,
      @Nullable WorldLog replaced,
      @Nullable Receipt receipt) {
    long token = Database.newId();
    WorldLog log =
        new WorldLog(
            committer,
            row,
            new Ownership(row.id(), token, token),
            replaced == null ? null : replaced.ownership);
    log.create(first, rows, receipt);
    return log;
  }

  /**
   * Returns a log through which a world can be replayed, deleted or replaced without taking
   * ownership of it.
   */
  public WorldLog unowned(WorldRow row) {
    return new WorldLog(
        committer, row, new Ownership(row.id(), Ownership.ANY, Ownership.ANY), null);
  }

  /**
   * Opens a new log for a world whose log this process has closed. The owner token is reused if it
   * is still current, so that a server that loses commits still knows the owner. Returns null if
   * the world no longer exists.
   */
  public @Nullable WorldLog reopen(WorldLog closed) {
    WorldRow row = database.read(sql -> WorldRow.withId(sql, closed.id));
    return row != null && row.owner() == closed.ownership.token()
        ? new WorldLog(committer, row, closed.ownership, closed.replaced)
        : take(closed.id);
  }

  /**
   * Takes ownership of a world with a new token, so that no earlier owner can commit for it.
   * Returns null if the world no longer exists.
   */
  public @Nullable WorldLog take(long id) {
    long token = Database.newId();
    try {
      return database.write(
          sql -> {
            // This no-op update locks the row. It waits for a commit in progress, and blocks later
            // ones.
            sql.update("UPDATE worlds SET tick = tick WHERE id = ?", id);
            WorldRow row = WorldRow.withId(sql, id);
            sql.update("UPDATE worlds SET owner = ? WHERE id = ?", token, id);
            return row == null
                ? null
                : new WorldLog(committer, row, new Ownership(id, token, row.owner()), null);
          });
    } catch (StoreException e) {
      if (database.isServer()) {
        throw e;
      }
      // The disk is full. The lock on the folder keeps other processes out, so the old token will
      // do.
      WorldRow row = database.read(sql -> WorldRow.withId(sql, id));
      return row == null
          ? null
          : new WorldLog(committer, row, new Ownership(id, row.owner(), row.owner()), null);
    }
  }

  /** Reads a range of rows from a world's table. The given columns come first. */
  public RowTable table(long world, String name, List<String> columns, TableRows.Range range) {
    return TableRows.OF_WORLDS.read(
        database, world, name, columns, range, run -> UnaryOperator.identity());
  }

  /** A world's checkpoints, oldest first. */
  public List<Checkpoint> checkpoints(long world) {
    return database.read(sql -> Checkpoints.of(sql, world));
  }

  /**
   * Reads the next page of a world's journal, after entry {@code afterSeq} and up to tick {@code
   * lastTick}.
   */
  public List<JournalEntry> entries(WorldLog world, long afterSeq, long lastTick) {
    int length = pageLength(world, afterSeq);
    List<JournalEntry> page =
        database.read(
            sql ->
                sql.query(
                    "SELECT seq, tick, entry, outcome FROM journal WHERE world = ? AND seq > ? ORDER BY seq LIMIT ?",
                    (row, i) ->
                        new JournalEntry(
                            row.getLong(1), row.getLong(2), row.getString(3), row.getString(4)),
                    world.id,
                    afterSeq,
                    length));
    return page.stream().takeWhile(entry -> entry.tick() <= lastTick).toList();
  }

  /**
   * Returns how many entries to fetch for a page. Pages are limited in bytes too, since one entry
   * can be as large as a request body.
   */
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

  /** Runs the janitor's periodic cleanup now, for tests. */
  void tidy() {
    janitor.tidy();
  }

  @Override
  public void close() {
    janitor.close();
    committer.close();
  }
}
