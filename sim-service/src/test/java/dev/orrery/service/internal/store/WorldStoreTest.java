package dev.orrery.service.internal.store;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.ecs.World;
import dev.orrery.service.testing.Databases;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.data.RowTable;
import dev.orrery.spec.internal.data.TableChunk;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Databases.class)
class WorldStoreTest {
  @Parameter Databases kind;
  private StoreLocation location;
  private Database database;
  private WorldStore store;

  @BeforeEach
  void open(@TempDir Path folder) {
    location = kind.empty(folder);
    database = new Database(location);
    store = new WorldStore(database, new Retention(100, Long.MAX_VALUE));
  }

  @AfterEach
  void close() {
    if (store != null) {
      store.close();
      database.close();
    }
  }

  private Checkpoint draft(long tick, long seq) {
    Snapshots.Draft draft = store.snapshots().write(World.builder().build().snapshot());
    return new Checkpoint(draft.id(), tick, seq, draft.bytes(), "now");
  }

  private WorldLog create(String name) {
    WorldLog log = store.create(row(name), draft(0, 0), List.of(), null, null);
    log.commit().acknowledged().join();
    return log;
  }

  private static WorldRow row(String name) {
    return new WorldRow(name, Database.newId(), 0, 0, new JournalHead(0, 0, "course"), null);
  }

  private WorldLog take(String name) {
    return store.take(store.row(name).id());
  }

  private List<String> texts(WorldLog log) {
    return store.entries(log, 0, Long.MAX_VALUE).stream().map(JournalEntry::text).toList();
  }

  @Test
  void writesThatComeDuringACommitShareTheNext() {
    List<WorldLog> logs = List.of(create("a"), create("b"), create("c"));
    long before = store.commitCount();
    Runnable unblock = kind.block(database);
    IntStream.range(0, 300).forEach(i -> logs.get(i % 3).append("write " + i, "", null));
    assertThat(logs).noneMatch(log -> log.commit().isStored());
    unblock.run();
    logs.forEach(log -> log.commit().acknowledged().join());
    assertThat(store.commitCount() - before).isBetween(1L, 3L);
    assertThat(texts(logs.get(1))).hasSize(100).startsWith("write 1", "write 4");
  }

  @Test
  void largeEntriesAreReadBackAFewAtATime() {
    WorldLog log = create("a");
    IntStream.of(600_000, 600_000, 3_000_000, 1, 1)
        .forEach(n -> log.append("x".repeat(n), "", null));
    log.commit().acknowledged().join();
    assertThat(IntStream.of(0, 2, 3, 5).map(seq -> store.entries(log, seq, 0).size()))
        .containsExactly(2, 1, 2, 0);
  }

  @Test
  void whatTheStoreDoesNotTakeIsCommittedLaterAndInOrder() {
    WorldLog log = create("a");
    WorldLog other = create("b");
    Runnable giveBack = Databases.takeAway(database, "journal");
    log.append("first", "", null);
    assertThatThrownBy(log.commit().acknowledged()::join).hasMessageContaining("away or full");
    assertThatThrownBy(log::checkWritable).hasMessageContaining("away or full");
    log.append("second", "", null);
    // A world whose changes do fit is not held up.
    other.setRunSettings("paused", null);
    other.commit().acknowledged().join();
    giveBack.run();
    assertThat(log.commit().ended().join()).isTrue();
    assertThat(texts(log)).containsExactly("first", "second");
    log.checkWritable();
  }

  @Test
  void aBatchWhoseCommitWasNotHeardOfCanBeWrittenAgain() {
    WorldLog log =
        new WorldLog(
            null,
            new WorldRow("a", 1, 2, 0, new JournalHead(0, 1, "course"), null),
            new Ownership(1, 2, 2),
            null);
    CommitBatch batch = new CommitBatch(log, log.head());
    batch.creates = true;
    batch.checkpoints.add(draft(0, 0));
    batch.entries.add(new JournalEntry(1, 0, "once", ""));
    for (int i = 0; i < 2; i++) {
      assertThat(new BatchWriter(database, store.retention()).commit(List.of(batch))).isEmpty();
    }
    assertThat(texts(log)).containsExactly("once");
    assertThat(store.checkpoints(log.id())).isEqualTo(batch.checkpoints);
  }

  @Test
  void aDeposedOwnerCanNeitherWriteNorDeleteNorReplace() {
    WorldLog writing = create("a");
    WorldLog deleting = take("a");
    WorldLog replaced = take("a");
    WorldLog owner = take("a");
    writing.append("stale", "", null);
    List<Commit> stale =
        List.of(
            writing.commit(),
            deleting.delete(StoreException.away()),
            store.create(row("a"), draft(0, 0), List.of(), replaced, null).commit());
    owner.append("fresh", "", null);
    assertThat(stale).noneMatch(commit -> commit.ended().join());
    owner.commit().acknowledged().join();
    writing.whenDeposed().join();
    assertThat(texts(take("a"))).containsExactly("fresh");
  }

  @Test
  void aHoldKeepsChangesOutOfTheStore() {
    WorldLog log = create("a");
    log.hold();
    log.append("held", "", null);
    create("b");
    assertThat(texts(log)).isEmpty();
    log.release(1);
    log.commit().acknowledged().join();
    assertThat(texts(log)).containsExactly("held");
  }

  @Test
  void ticksAreStoredThoughNobodyWaits() {
    create("a").advance(7);
    eventually(() -> assertThat(Databases.count(database, "worlds WHERE tick = 7")).isOne());
  }

  @Test
  void theJournalAndTheSnapshotsStayBounded() {
    WorldLog log = create("a");
    for (long tick : new long[] {50, 100, 150, 200, 200, 200}) {
      log.advance(tick);
      log.append("at " + tick, "", null);
      log.add(draft(tick, log.head().seq()));
      log.flush().acknowledged().join();
    }
    assertThat(store.checkpoints(log.id())).map(Checkpoint::tick).containsExactly(100L, 150L, 200L);
    assertThat(texts(log)).containsExactly("at 150", "at 200", "at 200", "at 200");
    // The writes of one tick are kept for the history of entities, up to a bound.
    log.append("x".repeat(32 << 20), "", null);
    log.add(draft(200, log.head().seq()));
    log.flush().acknowledged().join();
    assertThat(texts(log)).containsExactly("at 150");
    store.tidy();
    assertThat(Databases.count(database, "snapshot_pieces")).isEqualTo(3);
    log.delete(StoreException.away()).acknowledged().join();
    store.tidy();
    assertThat(Databases.count(database, "snapshot_pieces")).isZero();
  }

  @Test
  void aDraftThatNoWorldTakesUpIsDeletedAfterAnHour() {
    WorldLog log = create("a");
    Checkpoint late = draft(5, 0);
    Databases.execute(database, "UPDATE snapshots SET begun_at = begun_at - 3600001");
    draft(6, 0);
    store.tidy();
    assertThat(Databases.count(database, "snapshots")).isEqualTo(2);
    log.add(late);
    log.flush().acknowledged().join();
    assertThat(store.checkpoints(log.id())).map(Checkpoint::tick).containsExactly(0L);
  }

  @Test
  void aLockThatTheServerHasDroppedIsTakenAgain() {
    assumeTrue(kind == Databases.POSTGRESQL);
    String lock =
        "pg_locks WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";
    database.read(
        sql ->
            sql.queryForList(
                "SELECT pg_terminate_backend(pid, 5000) FROM " + lock + " GROUP BY pid"));
    store.tidy();
    assertThat(Databases.count(database, lock))
        .as("the lock of the store, and that of its format")
        .isEqualTo(2);
  }

  private String setting(String query) {
    return database.read(sql -> sql.queryForObject(query, String.class));
  }

  @Test
  void sqliteSyncsItsLogAtEachCommit() {
    assumeTrue(kind == Databases.SQLITE);
    assertThat(setting("PRAGMA journal_mode")).isEqualTo("wal");
    assertThat(setting("PRAGMA synchronous")).as("FULL").isEqualTo("2");
  }

  @Test
  void theDefaultsOfAServerChangeNeitherCommitsNorIsolation() {
    assumeTrue(kind == Databases.POSTGRESQL);
    String alter = "ALTER DATABASE " + setting("SELECT current_database()") + " SET ";
    Databases.execute(database, alter + "synchronous_commit = off");
    Databases.execute(database, alter + "default_transaction_isolation = serializable");
    close();
    database = new Database(location);
    store = new WorldStore(database, new Retention(100, Long.MAX_VALUE));
    assertThat(setting("SHOW synchronous_commit")).isEqualTo("on");
    assertThat(setting("SHOW transaction_isolation")).isEqualTo("read committed");
  }

  @Test
  void aServerSoonGivesUpOnAMachineThatIsGone() {
    assumeTrue(kind == Databases.POSTGRESQL);
    int idle = Integer.parseInt(setting("SHOW tcp_keepalives_idle"));
    int interval = Integer.parseInt(setting("SHOW tcp_keepalives_interval"));
    int count = Integer.parseInt(setting("SHOW tcp_keepalives_count"));
    assertThat(idle + count * interval).as("seconds").isBetween(1, 60);
  }

  @Test
  void aLargeSnapshotIsStoredInPieces() {
    World world = World.builder().build();
    world.blueprint().set("n", 1.5).spawn(200_000);
    Snapshots.Draft draft = store.snapshots().write(world.snapshot());
    assertThat(Databases.count(database, "snapshot_pieces"))
        .isEqualTo(draft.bytes() / (1 << 20) + 1)
        .isGreaterThan(2);
    assertThat(
            World.builder().restore(store.snapshots().read(draft.id(), Long.MAX_VALUE)).checksum())
        .isEqualTo(world.checksum());
  }

  @Test
  void aReceiptIsGoodForADay() {
    Claim claim = new Claim("key", "print", free -> {});
    new Receipts(database).give(new Receipt(claim, new Outcome(true, List.of(1L))));
    Databases.execute(database, "UPDATE receipts SET given_at = given_at - 86000000");
    store.tidy();
    assertThat(Receipt.find(database, "key"))
        .isEqualTo(new Receipt.Given("print", new Outcome(true, List.of(1L)), null));
    Databases.execute(database, "UPDATE receipts SET given_at = given_at - 400001");
    assertThat(Receipt.find(database, "key")).isNull();
    store.tidy();
    assertThat(Databases.count(database, "receipts")).isZero();
  }

  @Test
  void aNodeSharesTheStoreOnlyWithNodesOfItsOwnFormat() throws SQLException {
    assumeTrue(kind == Databases.POSTGRESQL);
    close();
    StoreLocation.Server server = (StoreLocation.Server) location;
    StoreLocation shared =
        new StoreLocation.Server(server.url(), server.username(), server.password(), true);
    try (Database first = new Database(shared);
        Database second = new Database(shared)) {
      assertThat(Databases.count(second, "worlds")).isEqualTo(Databases.count(first, "worlds"));
    }
    try (Connection old =
            DriverManager.getConnection(server.url(), server.username(), server.password());
        Statement statement = old.createStatement()) {
      // This is all that a node of release 1.0.0 holds.
      statement.execute("SELECT pg_advisory_lock_shared(" + 0x4F5252455259L + ")");
      assertThatThrownBy(() -> new Database(shared)).hasMessageContaining("cannot share a cluster");
    }
  }

  @Test
  void aStoreThatIsInUseOrNewerIsRefused() {
    assertThatThrownBy(() -> new Database(location))
        .hasMessageContaining("Another process is using the");
    Databases.execute(
        database,
        "INSERT INTO flyway_schema_history (installed_rank, version, description, type, script, installed_by, execution_time, success) VALUES (99, '99', 'later', 'SQL', 'V99.sql', '', 0, true)");
    close();
    assertThatThrownBy(() -> new Database(location)).hasMessageContaining("Cannot open the", "99");
  }

  @Test
  void aTableThatIsDeletedWhileItIsReadDoesNotEndAsIfItWereWhole() {
    List<String> columns = List.of("tick", "id", "key");
    List<TableChunk> chunks = new ArrayList<>();
    for (long tick = 0; tick < 10; tick++) {
      // Chunks that differ in their keep are not joined.
      chunks.add(new TableChunk("t", 100 + tick, columns, tick));
      chunks.get((int) tick).add(List.of(tick, 1L, "a"));
    }
    WorldRow row = row("w");
    store.create(row, draft(0, 0), chunks, null, null).commit().acknowledged().join();
    TableRows.Range all = new TableRows.Range(0, 99, null);
    assertThat(store.table(row.id(), "t", columns, all).rows()).hasSize(10);

    RowTable begun = store.table(row.id(), "t", columns, all);
    database.write(sql -> sql.update("DELETE FROM world_rows"));
    assertThatThrownBy(() -> begun.rows().forEach(cells -> {})).hasMessageContaining("deleted");
  }
}
