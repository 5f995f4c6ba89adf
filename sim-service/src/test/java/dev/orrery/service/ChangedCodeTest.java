package dev.orrery.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Installation;
import dev.orrery.ecs.Snapshot;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldModule;
import dev.orrery.graph.GraphModule;
import dev.orrery.hierarchy.HierarchyModule;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.TestServer;
import dev.orrery.service.testing.Tree;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * Journals that are replayed by the code that wrote them, whose inputs have moved on, and by later
 * code.
 */
class ChangedCodeTest {
  static final class First {
    record Hp(long points) {}

    record Heat(double fahrenheit) {}
  }

  record Health(long current) {}

  record Heat(double celsius) {}

  record Quote(BigDecimal price, Instant at) {}

  record Sack(Map<String, Integer> items) {}

  @TempDir private Path live;
  @TempDir private Path crashed;

  private static WorldModule game(int version, Consumer<Installation> setUp) {
    return new WorldModule() {
      @Override
      public String getName() {
        return "game";
      }

      @Override
      public int getVersion() {
        return version;
      }

      @Override
      public void install(Installation installation) {
        setUp.accept(installation);
      }
    };
  }

  private static TestServer start(Path store, WorldModule module) {
    return new TestServer(module, "orrery.store.directory=" + store);
  }

  /** Copies the store as a crash would leave it, with its journals still to be replayed. */
  private void copyAsIfCrashed() {
    new JdbcTemplate(
            new DriverManagerDataSource("jdbc:sqlite:" + live.resolve("orrery.db").toUri()))
        .execute("VACUUM INTO '" + crashed.resolve("orrery.db") + "'");
  }

  @Test
  void anInputIsAskedOnceAndReplayedAfterwards() {
    AtomicInteger asked = new AtomicInteger();
    List<Boolean> replaying = new CopyOnWriteArrayList<>();
    Supplier<Quote> market =
        () ->
            new Quote(
                new BigDecimal("1234567890123456.70")
                    .add(BigDecimal.valueOf(asked.incrementAndGet())),
                Instant.now());
    WorldModule trading =
        game(
            1,
            installation -> {
              World world = installation.getWorld();
              Supplier<Quote> quote = installation.input("quote", Quote.class, market);
              world.addSystem("trade", tick -> world.spawn(quote.get())).every(2);
              world.addSystem("audit", tick -> world.getResources().set(quote.get())).every(4);
              world.addSystem("log", tick -> replaying.add(world.isReplaying()));
            });
    Tree checksum;
    try (TestServer server = start(live, trading)) {
      Client world = server.client().createWorld("w", "modules: [game]");
      world.post("/step?ticks=8");
      checksum = world.get("/checksum");
      copyAsIfCrashed();
    }
    assertThat(replaying).hasSize(8).containsOnly(false);
    replaying.clear();
    try (TestServer server = start(crashed, trading)) {
      assertThat(server.client().world("w").get("/checksum")).isEqualTo(checksum);
      server.client().world("w").send("POST", "/fork", "{name: past, tick: 3}").expect(201);
      assertThat(asked).hasValue(4);
      assertThat(replaying).hasSize(11).containsOnly(true);
      server.client().world("past").post("/step");
      assertThat(asked).hasValue(5);
      assertThat(replaying).endsWith(false);
    }
  }

  private Tree runFirstVersion() {
    try (TestServer server =
        start(
            live,
            game(
                1,
                it -> {
                  it.declare(First.Hp.class);
                  it.declare(First.Heat.class);
                }))) {
      Client world =
          server
              .client()
              .createWorld(
                  "w",
                  """
          modules: [game], entities: [{key: a, components: {hp: {points: 1}, heat: {fahrenheit: 32}}}],
          rules: [{name: heal, with: [hp], do: [{increase: {hp.points: 1}}]}]""");
      world.post("/step?ticks=2");
      world.spawn("{key: b, components: {hp: {points: 10}, heat: {fahrenheit: 212}}}");
      world.post("/step?ticks=3");
      copyAsIfCrashed();
      return world.get("/checksum");
    }
  }

  @Test
  void snapshotsJournalsAndRulesFollowAMigration() {
    runFirstVersion();
    WorldModule second =
        game(
            2,
            it -> {
              it.declare(Health.class);
              it.declare(Heat.class);
              it.migrations()
                  .renamed("hp.points", "current")
                  .renamed("hp", "health")
                  .converted(
                      "heat",
                      1,
                      old ->
                          new Heat(
                              (((Number) ((Map<?, ?>) old).get("fahrenheit")).doubleValue() - 32)
                                  / 1.8));
            });
    for (Path store : List.of(live, crashed)) {
      try (TestServer server = start(store, second)) {
        Client world = server.client().world("w");
        world.post("/step").has("{status: paused, tick: 6}");
        world.components("a").is("{health: {current: 7}, heat: {celsius: 0}}");
        world.components("b").is("{health: {current: 14}, heat: {celsius: 100}}");
      }
    }
  }

  @Test
  void aWorldThatCannotBeLoadedCanStillBeExported() throws IOException {
    Tree checksum = runFirstVersion();
    try (TestServer server = start(live, game(2, it -> it.declare(Heat.class)))) {
      assertThat(server.client().world("w").send("GET", "/checksum").problem(409).text("detail"))
          .contains("heat.fahrenheit", "migrations()");
      try (InputStream export =
          URI.create("http://127.0.0.1:" + server.client().port() + "/api/worlds/w/snapshot")
              .toURL()
              .openStream()) {
        World exported =
            World.builder()
                .module(new HierarchyModule())
                .module(new GraphModule())
                .module(game(1, it -> {}))
                .restore(Snapshot.read(export));
        assertThat(exported.checksum()).isEqualTo(checksum.text("checksum"));
      }
    }
  }

  @Test
  void whatStaysOpaqueIsSaidAsTheWorldIsMade() {
    try (TestServer server = start(live, game(1, it -> it.getWorld().query(Sack.class)))) {
      assertThat(
              server
                  .client()
                  .send("POST", "/api/worlds", "{name: w, modules: [game]}")
                  .expect(201)
                  .text("warnings/0"))
          .contains("'sack'", "Sack.items", "@AsData");
    }
  }
}
