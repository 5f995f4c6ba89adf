package dev.orrery.service.internal.worlds;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.service.internal.store.StoreLocation;
import dev.orrery.service.internal.store.WorldRow;
import dev.orrery.service.testing.Databases;
import dev.orrery.spec.internal.model.WorldLimits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Databases.class)
class SleepTest {
  @Parameter Databases kind;

  private StoreLocation location;
  private Host host;

  @BeforeEach
  void start(@TempDir Path folder) {
    location = kind.empty(folder);
    host = new Host(location, WorldLimits.DEFAULT);
  }

  @AfterEach
  void stop() {
    if (host != null) {
      host.close();
    }
  }

  private void putToSleep(String world) {
    eventually(() -> assertThat(host.registry.get(world).sleep().join()).isTrue());
  }

  private List<String> awake() {
    return host.registry.all().stream()
        .filter(world -> world.running() != null)
        .map(WorldEntry::name)
        .toList();
  }

  @Test
  void aWorldComesBackAsItWasWithItsPast() {
    host.create(
        "w",
        "description: d, seed: 7, dt: 0.1, entities: [{set: {luck: 'random()'}}], components: {luck: float}");
    Object first = host.checksum("w");
    host.step("w", 3);
    host.spawn("w", "{count: 2}");
    WorldInfo info = host.info("w");
    Object checksum = host.checksum("w");
    putToSleep("w");
    assertThat(host.worlds.list().join()).containsExactly(info);
    assertThat(awake()).isEmpty();
    assertThat(host.checksum("w")).isEqualTo(checksum);
    putToSleep("w");
    assertThat(host.checksumAt("w", 0L)).isEqualTo(first);
  }

  @Test
  void aStartLoadsOnlyWhatRunsOrMustBeReplayed() {
    Stream.of("asleep", "running", "untouched", "written").forEach(name -> host.create(name, ""));
    host.spawn("asleep", "{}");
    putToSleep("asleep");
    host.control("running", new Control.Resume());
    host.spawn("written", "{count: 2}");
    Map<String, Long> owners = owners();
    host.crash();
    host = new Host(location, WorldLimits.DEFAULT);
    assertThat(host.worlds.list().join()).map(WorldInfo::entityCount).containsExactly(1, 0, 0, 2);
    eventually(() -> assertThat(awake()).containsExactly("running"));
    owners.entrySet().retainAll(owners().entrySet());
    assertThat(owners).as("never loaded").containsOnlyKeys("asleep", "untouched");
  }

  private Map<String, Long> owners() {
    return host.store.rows().stream().collect(Collectors.toMap(WorldRow::name, WorldRow::owner));
  }

  @Test
  void deletingAndReplacingLoadNothing() {
    Stream.of("deleted", "replaced")
        .forEach(
            name -> {
              host.create(name, "");
              putToSleep(name);
            });
    List<WorldEntry> entries = List.copyOf(host.registry.all());
    host.worlds.delete("deleted").join();
    host.create("replaced", "description: new");
    assertThat(entries).allMatch(entry -> entry.running() == null);
    host.crash();
    host = new Host(location, WorldLimits.DEFAULT);
    assertThat(host.worlds.list().join()).map(WorldInfo::description).containsExactly("new");
  }

  @Test
  void aWorldStaysAwakeWhileItRunsOrTheStoreIsAway() {
    host.create("w", "");
    host.control("w", new Control.Resume());
    assertThat(host.registry.get("w").sleep().join()).isFalse();
    host.control("w", new Control.Pause());
    host.spawn("w", "{}");
    Runnable giveBack = Databases.takeAway(host.database, "snapshot_pieces");
    assertThat(host.registry.get("w").sleep().join()).isFalse();
    giveBack.run();
    putToSleep("w");
  }

  @Test
  void noRequestNoticesAWorldThatKeepsFallingAsleep() {
    host.create("w", "");
    WorldEntry entry = host.registry.get("w");
    AtomicInteger naps = new AtomicInteger();
    List<CompletableFuture<Integer>> writers = new ArrayList<>();
    for (int seed = 0; seed < 3; seed++) {
      Random random = new Random(seed);
      writers.add(
          CompletableFuture.supplyAsync(
              () -> {
                int spawned = 0;
                for (; naps.get() < 20; spawned++) {
                  host.spawn("w", "{}");
                  if (random.nextBoolean() && entry.sleep().join()) {
                    naps.incrementAndGet();
                  }
                  LockSupport.parkNanos(random.nextInt(30_000_000));
                }
                return spawned;
              },
              work -> new Thread(work).start()));
    }
    int spawned = writers.stream().mapToInt(CompletableFuture::join).sum();
    host.crash();
    host = new Host(location, WorldLimits.DEFAULT);
    assertThat(host.info("w").entityCount()).isEqualTo(spawned);
  }

  @Test
  void aLossThatTheLastCommitFindsIsMendedAfterAnyNumberOfNaps() {
    assumeTrue(kind == Databases.POSTGRESQL);
    host.create("w", "");
    long owner = host.store.row("w").owner();
    for (int nap = 0; nap < 3; nap++) {
      putToSleep("w");
      host.spawn("w", "{}");
    }
    Databases.execute(host.database, "DELETE FROM journal");
    Databases.execute(host.database, "UPDATE worlds SET commits = 1, seq = 0, owner = " + owner);
    host.close();
    host = new Host(location, WorldLimits.DEFAULT);
    assertThat(host.info("w").entityCount()).isEqualTo(3);
    host.spawn("w", "{}");
  }

  @Test
  void aWorldWhoseSleepTheStoreDoesNotTakeCanStillBeRead() {
    host.create("w", "");
    host.spawn("w", "{}");
    Object checksum = host.checksum("w");
    Runnable giveBack = Databases.takeAway(host.database, "worlds");
    assertThat(host.registry.get("w").sleep().join()).isFalse();
    assertThat(host.checksum("w")).isEqualTo(checksum);
    giveBack.run();
  }
}
