package dev.orrery.service.internal.app;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.AccidentTest;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.ServiceProcess;
import dev.orrery.service.testing.SlowClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What one client does, by accident or not, must cost no other its world or its answers. */
@AccidentTest
class StrangersTest {
  private static final String MOVING = "components: {position: [1, 2], velocity: [3, 4]}";
  private static final int MORE_THAN_THREADS = 250;

  @TempDir private static Path folder;
  private static ServiceProcess service;

  private final Client api = service.client();
  private final List<SlowClient> slow = new ArrayList<>();

  @BeforeAll
  static void start() throws IOException {
    service = new ServiceProcess(folder);
    // So that no test passes because the server has given up on a slow client.
    service.start("server.tomcat.connection-timeout=10m", "orrery.streams.heartbeat=200ms");
  }

  @AfterEach
  void allIsGivenBack() throws IOException {
    for (SlowClient client : slow) {
      client.close();
    }
    api.get("/api/worlds")
        .at("worlds")
        .elements()
        .forEach(world -> api.delete("/api/worlds/" + world.text("name")));
    eventually(() -> assertThat(api.meter("orrery.memory.requests")).isZero());
    assertThat(service.output()).doesNotContain("ERROR", "OutOfMemory");
  }

  @AfterAll
  static void stop() {
    service.close();
  }

  private SlowClient begin(Client to, String method, String path, String... headers)
      throws IOException {
    slow.add(new SlowClient(to, method, path, headers));
    return slow.get(slow.size() - 1);
  }

  private void anotherWorldGrows() {
    api.createWorld(
            "growing",
            "modules: [motion], rules: [{name: r, do: [{spawn: {count: 50000, " + MOVING + "}}]}]")
        .post("/step?ticks=20")
        .has("{status: paused, entityCount: 1000000}");
  }

  private void othersAreServed(Client world) {
    api.get("/actuator/health/liveness").has("{status: UP}");
    world.get("/entities/" + world.spawn("{}"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/entities?format=csv",
        "/snapshot",
        "/events?initial",
        "/frames?limit=1000000&column=position.x"
      })
  void readersThatStallAreTurnedAwayBeforeAWorldIs(String route) throws IOException {
    Client big =
        api.createWorld("big", "modules: [motion], entities: [{count: 1000000, " + MOVING + "}]");
    List<Integer> statuses = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      statuses.add(begin(big, "GET", route).status());
    }
    assertThat(statuses).startsWith(200).endsWith(429).containsOnly(200, 429);
    assertThat(service.liveMegabytes()).isLessThan(320);
    anotherWorldGrows();
    big.get("/entities?limit=1000");
  }

  @Test
  void theIndexesThatReadsMakeGiveWay() throws IOException {
    String tags =
        IntStream.range(0, 24).mapToObj(i -> "t" + i + ": tag").collect(Collectors.joining(", "));
    Client world =
        api.createWorld(
            "w",
            "components: {position: vec2, "
                + tags
                + "}, entities: [{count: 200000, set: {position: 'vec2(random() * 1000, random() * 1000)'}}]");
    List<String> searches =
        IntStream.range(1, 24)
            .mapToObj(i -> "near(vec2(500, 500), 30).without(t0, t" + i + ").size()")
            .toList();
    assertThat(searches.stream().map(world::eval).distinct())
        .singleElement()
        .matches(count -> (Long) count.value() > 100);
    assertThat(service.liveMegabytes()).isLessThan(200);
    world.send("GET", "/eval?expr=" + Client.encode(String.join(" + ", searches))).problem(422);
    anotherWorldGrows();
  }

  @Test
  void bodiesThatNeverEndHoldNoThread() throws IOException {
    Client world = api.createWorld("w", "");
    for (int i = 0; i < MORE_THAN_THREADS; i++) {
      begin(world, "POST", "/entities", "Content-Length: 10").send("{key:");
    }
    SlowClient last = slow.get(slow.size() - 1);
    SlowClient chunked =
        begin(world, "POST", "/entities", "Transfer-Encoding: chunked").send("5\r\n{key:\r\n");
    othersAreServed(world);
    assertThat(last.send(" one}").status()).isEqualTo(201);
    assertThat(chunked.send("5\r\n two}\r\n0\r\n\r\n").status()).isEqualTo(201);
    world.get("/entities/one");
    world.get("/entities/two");
    world.spawn("{components: {note: " + "x".repeat(300_000) + "}}");
  }

  @Test
  void neitherDoBodiesThatAreRefusedUnread() throws IOException {
    Client world = api.createWorld("w", "");
    for (int i = 0; i < MORE_THAN_THREADS; i++) {
      assertThat(begin(world, "POST", "/entities", "Content-Length: 100000000").status())
          .isEqualTo(413);
      assertThat(begin(api, "POST", "/nowhere", "Content-Length: 10").status()).isEqualTo(404);
    }
    othersAreServed(world);
    // Many clients send all before they read, and would take a reset for a fault of the network.
    assertThat(
            begin(world, "POST", "/entities", "Content-Length: 70000000")
                .send(" ".repeat(70_000_000))
                .status())
        .isEqualTo(413);
  }

  @Test
  void aBodyTakesMemoryOnlyAsItArrives() throws IOException {
    Client world = api.createWorld("w", "");
    for (int i = 0; i < 3; i++) {
      begin(world, "POST", "/entities", "Content-Length: 20000000").send(" ".repeat(200_000));
    }
    eventually(() -> assertThat(api.meter("orrery.memory.requests")).isBetween(5e5, 1e6));
    world.spawn("{components: {note: " + "x".repeat(300_000) + "}}");
  }

  @Test
  void longRepliesThatNobodyReadsLeaveThreadsForOthers() throws IOException {
    Client world =
        api.createWorld(
            "w", "entities: [{count: 20, components: {note: " + "x".repeat(500_000) + "}}]");
    List<Integer> statuses = new ArrayList<>();
    for (int i = 0; i < MORE_THAN_THREADS; i++) {
      statuses.add(begin(world, "GET", "/entities").status());
    }
    assertThat(statuses).startsWith(200).endsWith(429);
    othersAreServed(world);
  }

  @Test
  void aSmallWorldGoesOnWhileEightAreInOneLongTick() {
    String heavy =
        "resources: {n: 0.0}, rules: [{name: r, do: [{set: {res.n: 'range(20000).sum(i, range(10000).sum(j, sin(j)))'}}]}]";
    Client small = api.createWorld("small", "");
    List<Client> heavies =
        IntStream.range(0, 8).mapToObj(i -> api.createWorld("heavy" + i, heavy)).toList();
    heavies.forEach(world -> world.post("/resume"));
    small.post("/resume");
    eventually(() -> assertThat(small.get("").whole("tick")).isGreaterThan(20));
    small.spawn("{}");
    heavies.forEach(world -> world.get("").has("{status: running, tick: 0}"));
  }
}
