package dev.orrery.cluster.internal;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.World;
import dev.orrery.service.internal.store.Checkpoint;
import dev.orrery.service.internal.store.Database;
import dev.orrery.service.internal.store.JournalHead;
import dev.orrery.service.internal.store.Retention;
import dev.orrery.service.internal.store.Snapshots;
import dev.orrery.service.internal.store.StoreException;
import dev.orrery.service.internal.store.WorldLog;
import dev.orrery.service.internal.store.WorldRow;
import dev.orrery.service.internal.store.WorldStore;
import dev.orrery.service.testing.Databases;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterStoreTest {
  private Database database;
  private WorldStore store;
  private ClusterStore shared;

  @BeforeEach
  void open(@TempDir Path folder) {
    database = new Database(Databases.POSTGRESQL.empty(folder));
    store = new WorldStore(database, new Retention(100, Long.MAX_VALUE));
    shared = new ClusterStore(database, store);
  }

  @AfterEach
  void close() {
    if (store != null) {
      store.close();
      database.close();
    }
  }

  private boolean deposit(String name, boolean replace) {
    Snapshots.Draft draft = store.snapshots().write(World.builder().build().snapshot());
    WorldRow row = new WorldRow(name, Database.newId(), 0, 0, new JournalHead(0, 0, ""), null);
    return shared.deposit(
        row, new Checkpoint(draft.id(), 0, 0, draft.bytes(), "now"), List.of(), replace, null);
  }

  @Test
  void replacementsAtTheSameTimeAllSucceed() {
    assertThat(IntStream.range(0, 30).parallel().mapToObj(i -> deposit("a", true)))
        .containsOnly(true);
    assertThat(deposit("a", false)).isFalse();
  }

  @Test
  void onlyWorldsThatCameWentOrChangedHandsAreToldOf() {
    Stream.of("deleted", "quiet", "taken", "written").forEach(name -> deposit(name, false));
    WorldLog written = store.take(store.row("written").id());
    // A transaction of another test may hold the point back for a while.
    eventually(
        () -> assertThat(shared.changesSince(shared.changesSince(0).next()).names()).isEmpty());
    long point = shared.changesSince(0).next();
    written.append("write", "", null);
    written.commit().acknowledged().join();
    deposit("new", false);
    store.take(store.row("taken").id());
    store.unowned(store.row("deleted")).delete(StoreException.away()).acknowledged().join();
    assertThat(shared.changesSince(point).names())
        .containsExactlyInAnyOrder("deleted", "new", "taken");
  }

  @Test
  void aSecondClusterGetsTheStoreOnlyOnceTheFirstHasStoppedRenewing() {
    ClusterLease first = new ClusterLease(database);
    ClusterLease stranger = new ClusterLease(database);
    assertThat(first.found("a:1#1")).isTrue();
    first.renewOrLose("b:1#1", List.of("a:1#1", "b:1#1"));
    assertThat(first.isRefused()).isFalse();
    assertThat(stranger.found("a:1#2")).isFalse();
    Databases.execute(
        database, "UPDATE cluster_lease SET renewed_at = now() - interval '1 minute'");
    assertThat(Stream.generate(() -> stranger.found("a:1#2")).limit(5))
        .containsExactly(false, false, false, false, true);
    first.renewOrLose("b:1#1", List.of("b:1#1"));
    assertThat(first.isRefused()).isTrue();
    assertThat(new ClusterLease(database).found("a:1#3")).as("a restart of the only node").isTrue();
  }
}
