package dev.orrery.service;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.TestServer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class LimitsTest {
  private static TestServer server;

  private final Client api = server.client();

  @BeforeAll
  static void start() {
    server =
        new TestServer(
            "orrery.limits.body-size=2KB",
            "orrery.limits.nesting=8",
            "orrery.limits.string-length=100",
            "orrery.limits.entities=100",
            "orrery.limits.components=20",
            "orrery.limits.rules=2",
            "orrery.limits.expression-length=20",
            "orrery.limits.expression-depth=2",
            "orrery.limits.request-line=2KB",
            "orrery.limits.worlds=3",
            "orrery.limits.streams=2",
            "orrery.metrics.tagged-worlds=1",
            "orrery.streams.heartbeat=200ms",
            "server.tomcat.connection-timeout=2s",
            "server.tomcat.keep-alive-timeout=10m");
  }

  @AfterEach
  void deleteWorlds() {
    server.deleteWorlds();
    eventually(
        () ->
            assertThat(api.send("GET", "/actuator/prometheus").text()).doesNotContain("world=\""));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void aBodyIsBoundedInSizeDepthAndStrings() {
    Client world = api.createWorld("w", "");
    assertThat(world.send("POST", "/entities", "{}" + " ".repeat(2047)).problem(413).text("detail"))
        .contains("orrery.limits.body-size");
    world.spawn("{}" + " ".repeat(2046));
    world.send("POST", "/entities", "{components: {a: [[[[[[[1]]]]]]]}}").problem(422);
    world
        .send("POST", "/entities", "{components: {a: " + "x".repeat(101) + "}}")
        .problem(422)
        .has("{pointer: /components/a}");
  }

  @Test
  void aWorldIsBoundedInEntitiesAndComponents() {
    Client world = api.createWorld("w", "entities: [{key: a, children: [{count: 59}]}]");
    world.send("POST", "/entities", "{count: 41}").problem(422).has("{pointer: /count}");
    world.send("POST", "/entities", "{copy: a}").problem(422).has("{pointer: /copy}");
    String many =
        IntStream.range(0, 21).mapToObj(i -> "c" + i + ": 1").collect(Collectors.joining(", "));
    world
        .send("POST", "/entities", "{components: {" + many + "}}")
        .problem(422)
        .has("{type: 'urn:orrery:problem:past-limit'}");
    world.spawn("{count: 40}");
  }

  @Test
  void worldsAreBoundedAndSoAreTheirTags() {
    List.of("a", "b", "c").forEach(name -> api.createWorld(name, "entities: [{}]"));
    api.send("POST", "/api/worlds?name=d").problem(422);
    api.send("POST", "/api/worlds?name=a&replace").expect(201);
    eventually(
        () ->
            assertThat(api.send("GET", "/actuator/prometheus").text().lines())
                .filteredOn(line -> line.startsWith("orrery_entities{"))
                .containsExactlyInAnyOrder(
                    "orrery_entities{world=\"a\"} 0.0", "orrery_entities{world=\"_other\"} 2.0"));
  }

  @Test
  void stalledAndVanishedClientsGiveBackTheirPlacesQuietly(CapturedOutput log) {
    Client world =
        api.createWorld(
            "w",
            "tickRate: 1000, modules: [motion], entities: [{count: 100, components: {position: [0, 0], velocity: [1, 0]}}]");
    int logged = log.length();
    EventStream stalled = world.stream("with=position").started();
    try (stalled) {
      try (EventStream vanishing = world.stream("with=none")) {
        vanishing.started();
        Response refused = world.send("GET", "/events");
        refused.problem(429);
        assertThat(refused.header("Retry-After")).isEqualTo("1");
      }
      world.post("/resume");
      eventually(
          () -> api.get("/actuator/worlds").at("worlds/0").has("{streams: 0, status: running}"));
    }
    world.stream("with=none").started().close();
    assertThat(log.getAll().substring(logged)).doesNotContain("\tat ", "ERROR", "WARN");
  }

  @Test
  void rulesExpressionsUrlsAndRowsAreBounded() {
    String rules = "{name: a, do: []}, {name: b, do: []}";
    api.send("POST", "/api/worlds", "{name: w, rules: [" + rules + ", {name: c, do: []}]}")
        .problem(422)
        .has("{pointer: /rules/2}");
    Client world = api.createWorld("w", "rules: [" + rules + "]");
    world.send("PUT", "/rules/c", "do: []").problem(422);
    world.eval("(('((((' != ''))").is("true");
    for (String expression : List.of("(((1)))", "1 + 2 + 3 + 4 + 5 + 6")) {
      world
          .send("POST", "/run", "{let: {a: '" + expression + "'}, where: a > 0, do: []}")
          .problem(422)
          .has("{type: 'urn:orrery:problem:past-limit', pointer: /let/a}");
      world.send("GET", "/eval?expr=" + Client.encode(expression)).problem(422);
    }
    world.get("/entities?with=" + "a".repeat(1500));
    world.send("GET", "/entities?with=" + "a".repeat(2048)).problem(400);
    world
        .send("POST", "/entities", "a\n" + "1\n".repeat(101), "Content-Type", "text/csv")
        .problem(422)
        .at("errors/0")
        .has("{line: 102}");
  }
}
