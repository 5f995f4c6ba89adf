package dev.orrery.service.internal.worlds;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.Tree;
import org.junit.jupiter.api.Test;

class WorldRoutesTest extends ServiceTest {
  @Test
  void aWorldIsCreatedListedAndDeleted() {
    Response created =
        api.send("POST", "/api/worlds?seed=7", "{name: b, tickRate: 50, seed: 1, paused: true}");
    created
        .expect(201)
        .is(
            "{name: b, description: '', status: paused, tick: 0, time: 0, tickRate: 50, dt: 0.02, seed: 7, entityCount: 0, error: null}");
    assertThat(created.header("Location")).isEqualTo("/api/worlds/b");
    api.createWorld("a", "");
    api.get("/api/worlds").at("worlds").each("name").is("[a, b]");
    api.delete("/api/worlds/b");
    api.send("GET", "/api/worlds/b").problem(404);
  }

  @Test
  void onlyAValidReplacementTakesAWorldsPlace() {
    Client world = world("entities: [{}]");
    api.send("POST", "/api/worlds", "{name: w}").problem(409).has("{pointer: /name}");
    api.send("POST", "/api/worlds?replace=true", "{name: w, entities: [{prefab: none}]}")
        .problem(422);
    api.send("POST", "/api/worlds?replace=true&name=w", "", "Content-Type", "application/yaml")
        .problem(400);
    world.get("").has("{entityCount: 1}");
    api.send("POST", "/api/worlds?replace=true", "{name: w}").expect(201);
    world.get("").has("{entityCount: 0, status: running}");
  }

  @Test
  void aStepMovesByTheFixedDtWhateverThePace() {
    Client world = world("dt: 0.5, modules: [motion]");
    long tank = world.spawn("{components: {position: [100, 200], velocity: {x: 10}}}");
    world.send("PATCH", "", "{tickRate: 200}").expect(200).has("{tickRate: 200, dt: 0.5}");
    world.post("/step?ticks=3").has("{tick: 3, time: 1.5, status: paused, stoppedBy: ticks}");
    world.components(tank).has("{position: {x: 115, y: 200}}");
  }

  @Test
  void aRunningWorldTicksAndNoReadSeesHalfATick() {
    Client world =
        world(
            "tickRate: 500, dt: 1, modules: [motion], entities: [{count: 1000, components: {position: [0, 0], velocity: [1, 0]}}]");
    world.post("/resume").has("{status: running}");
    eventually(() -> assertThat(world.get("").whole("tick")).isGreaterThan(10));
    for (int i = 0; i < 10; i++) {
      Tree page = world.get("/entities?select=position&limit=1000");
      assertThat(page.at("entities").each("components/position/x").elements())
          .containsOnly(page.at("tick"));
    }
    world.send("POST", "/step").problem(409);
    assertThat(world.post("/pause").has("{status: paused}")).isEqualTo(world.post("/pause"));
  }

  @Test
  void parametersOverrideResources() {
    String spec =
        "{name: w, resources: {gravity: 9.8, gold: {type: int, value: 5}, windy: false, drag: 2}}";
    api.send("POST", "/api/worlds?res.gravity=1.6&res.gold=7&res.windy=true", spec).expect(201);
    api.get("/api/worlds/w/resources")
        .has("{resources: {gravity: 1.6, gold: 7, windy: true, drag: 2}}");
    assertThat(
            api.send("POST", "/api/worlds?replace&res.gravty=1", spec).problem(422).text("detail"))
        .contains("gravity");
  }

  @Test
  void aModuleBeanOffersItsRecordsAndSystemsToWorldsThatAsk() {
    Client world = world("modules: [fuses], entities: [{key: a, components: {fuse: {left: 5}}}]");
    world.post("/step?ticks=2");
    world.components("a").is("{fuse: {left: 3}}");
    world.get("/components/fuse").is("{left: int}");
    world.get("/systems").at("systems").each("name").is("[burn, blow]");
    api.createWorld("plain", "").get("/systems").has("{systems: []}");
  }

  @Test
  void aSystemThatThrowsFailsItsWorldAndNoOther() {
    Client other = api.createWorld("other", "");
    Client world = world("modules: [fuses], entities: [{key: a, components: {fuse: {left: 2}}}]");
    Tree failed = world.post("/step?ticks=9").has("{status: failed, tick: 2, stoppedBy: failure}");
    assertThat(failed.at("error").has("{tick: 2, system: blow}").text("message")).contains("Boom");
    api.get("/actuator/health")
        .has("{status: UP}")
        .at("components/worlds/details")
        .is("{count: 2, failed: [w]}");
    other.post("/step").has("{tick: 1, error: null}");
    world.patch("a", "{seen: true}").has("{components: {fuse: {left: 0}, seen: true}}");
    world.post("/step").has("{status: paused, tick: 3, error: null}");
  }

  @Test
  void aWriteThatMakesAnObserverFailStands() {
    Client world = world("modules: [fuses]");
    try (EventStream stream = world.stream("with=fuse").started()) {
      long dud = world.spawn("{components: {fuse: {left: -1}}}");
      stream.only().is("add", "{id: %s}", dud);
      world.get("").has("{status: failed, entityCount: 1}").at("error").has("{system: inspector}");
    }
  }
}
