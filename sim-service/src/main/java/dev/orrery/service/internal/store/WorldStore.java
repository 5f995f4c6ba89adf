package dev.orrery.service.internal.store;

import dev.orrery.spec.internal.data.RowTable;
import dev.orrery.spec.internal.data.TableChunk;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** The stored worlds. */
public final class WorldStore implements AutoCloseable {
  private static final int ENTRIES_PER_PAGE = 512;
  private static final int BYTES_PER_PAGE = 1 << 20;

  private final Database database;
  private final Retention retention;
  private final Snapshots snapshots;
  private final Committer committer;
  private final Janitor janitor;

  /** The worlds in this database, which the caller closes after this. */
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

  /** Refuses a deletion that could not be stored now. A full disk takes deletions. */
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
   * Gives a world that has just been inserted its first snapshot and rows, in the same transaction.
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

  /** A log through which a world can be replayed, deleted or replaced without being taken over. */
  public WorldLog unowned(WorldRow row) {
    return new WorldLog(
        committer, row, new Ownership(row.id(), Ownership.ANY, Ownership.ANY), null);
  }

  /**
   * Goes on with a world whose log this process has closed. It keeps its token, so that a server
   * that loses commits still knows whose the world is. Null if there is none.
   */
  public @Nullable WorldLog reopen(WorldLog closed) {
    WorldRow row = database.read(sql -> WorldRow.withId(sql, closed.id));
    return row != null && row.owner() == closed.ownership.token()
        ? new WorldLog(committer, row, closed.ownership, closed.replaced)
        : take(closed.id);
  }

  /** Takes a world over, so that no earlier owner can commit for it. Null if there is none. */
  public @Nullable WorldLog take(long id) {
    long token = Database.newId();
    try {
      return database.write(
          sql -> {
            // This waits for a commit that is under way, and keeps out all later ones.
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

  /** Some rows of a world's table, whose first columns are these. */
  public RowTable table(long world, String name, List<String> columns, TableRows.Range range) {
    return TableRows.OF_WORLDS.read(
        database, world, name, columns, range, run -> UnaryOperator.identity());
  }

  /** A world's checkpoints, oldest first. */
  public List<Checkpoint> checkpoints(long world) {
    return database.read(sql -> Checkpoints.of(sql, world));
  }

  /** The next few of a world's journal entries after one, up to those of a tick. */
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

  /** Does now what is otherwise done every few seconds. */
  void tidy() {
    janitor.tidy();
  }

  @Override
  public void close() {
    janitor.close();
    committer.close();
  }
}
