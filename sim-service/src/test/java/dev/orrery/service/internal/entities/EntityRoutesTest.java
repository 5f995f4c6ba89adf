package dev.orrery.service.internal.entities;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Mirror;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.Tree;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EntityRoutesTest extends ServiceTest {
  @Test
  void anyFieldIsAComponent() {
    Client world = world("");
    String components =
        "{image: логотип 图.png, speed: 4, alive: true, enemy: {}, stats: {level: 3, home: {x: 0, y: 5}}, notes: [1, a, null]}";
    Response spawned = world.send("POST", "/entities", "{key: a, components: " + components + "}");
    long id = spawned.expect(201).whole("ids/0");
    api.get(spawned.header("Location"))
        .is("{id: %s, key: a, tick: 0, components: %s}", id, components);
    world
        .get("/components")
        .at("components")
        .has(
            "{image: string, speed: float, alive: bool, enemy: tag, stats: {level: float, home: vec2}, notes: json}");
  }

  @Test
  void patchMergesPutReplacesAndNullRemoves() {
    Client world =
        world(
            "components: {health: {now: int, max: int}}, entities: [{key: a, components: {health: {now: 80, max: 100}, speed: 4}}]");
    world
        .patch("a", "{health: {now: 5}, speed: null}")
        .has("{components: {health: {now: 5, max: 100}}}");
    world
        .send("PUT", "/entities/a/components/health", "{max: 7}")
        .expect(200)
        .is("{now: 0, max: 7}");
    world.get("/entities/a/components/health").is("{now: 0, max: 7}");
    world.delete("/entities/a/components/health");
    world.delete("/entities/a/components/health");
    world.send("GET", "/entities/a/components/health").problem(404);
    world.components("a").is("{}");
  }

  @Test
  void aKeyComesBackButAnIdDoesNot() {
    Client world = world("");
    long first = world.spawn("{key: a}");
    world.delete("/entities/a");
    assertThat(world.spawn("{key: a}")).isGreaterThan(first);
    world.send("GET", "/entities/" + first).problem(404);
    world.send("PATCH", "/entities/" + first, "{components: {hp: 1}}").problem(404);
  }

  @Test
  void aRefusedBatchLeavesNoTrace() {
    Client world = world("components: {hp: int}");
    world
        .send("POST", "/entities", "[{components: {mana: 1}}, {components: {hp: lots}}]")
        .problem(422)
        .has("{pointer: /1/components/hp}");
    world.send("GET", "/components/mana").problem(404);
    world.get("").has("{entityCount: 0}");
    assertThat(world.spawn("{}")).isEqualTo(api.createWorld("twin", "").spawn("{}"));
  }

  @Test
  void anUpsertMergesIntoTheKeysThatExist() {
    Client world = world("");
    long truck = world.spawn("{key: a, components: {fuel: 10, load: 1}}");
    world
        .send("POST", "/entities?upsert=true", "[{key: a, components: {fuel: 9}}, {key: b}]")
        .expect(201)
        .has("{ids: [%s, %s]}", truck, world.get("/entities/b").whole("id"));
    world.components("a").is("{fuel: 9, load: 1}");
  }

  @Test
  void referencesGoForwardAndDie() {
    Client world = world("components: {target: entity, squad: list<entity>}");
    long hunter = world.spawn("[{key: a, components: {target: b, squad: [b, a]}}, {key: b}]");
    world
        .components("a")
        .is("{target: %s, squad: [%<s, %s]}", world.get("/entities/b").whole("id"), hunter);
    world.delete("/entities/b");
    world.components("a").is("{target: null, squad: [%s]}", hunter);
  }

  @Test
  void namesIgnoreCaseAndKeepTheirFirstSpelling() {
    Client world = world("entities: [{components: {Position: {x: 1, y: 2}}}]");
    world
        .components(world.spawn("{components: {position: {X: 3, Y: 4}}}"))
        .is("{Position: {x: 3, y: 4}}");
    world.get("/entities?with=POSITION").has("{total: 2}");
  }

  @Test
  void inferredStructsGrowAndDeclaredOnesOnlyByDeclaration() {
    Client world =
        world(
            "components: {health: {now: int}}, entities: [{key: a, components: {engine: {power: 1}}}]");
    world.spawn("{components: {engine: {model: v8}}}");
    world.components("a").is("{engine: {power: 1, model: ''}}");
    world.send("PATCH", "/entities/a", "{components: {health: {max: 1}}}").problem(422);
    world.send("PUT", "/components/health", "{now: int, max: int}").expect(200);
    world.patch("a", "{health: {max: 1}}").at("components/health").is("{now: 0, max: 1}");
    world.send("DELETE", "/components/engine").problem(409);
  }

  @Test
  void aStrictWorldInfersNothing() {
    Client world = world("strict: true, components: {position: vec2}");
    assertThat(
            world
                .send("POST", "/entities", "{components: {positon: [1, 2]}}")
                .problem(422)
                .text("detail"))
        .contains("position");
    world.send("GET", "/entities?with=positon").problem(422);
    world.send("GET", "/events?with=positon").problem(422);
  }

  @Test
  void numbersAreExact() {
    Client world =
        world(
            "components: {big: int, real: float}, entities: [{key: a, components: {big: 9223372036854775807, real: NaN}}]");
    world.components("a").is("{big: 9223372036854775807, real: 'NaN'}");
    world
        .patch("a", "{big: '12', real: 0.30000000000000004}")
        .has("{components: {big: 12, real: 0.30000000000000004}}");
    for (String wrong :
        List.of("big: 1.5", "big: 9223372036854775808", "serial: 9007199254740993")) {
      world.send("PATCH", "/entities/a", "{components: {" + wrong + "}}").problem(422);
    }
  }

  @Test
  void concurrentWritersLoseNothing() {
    Client world = world("tickRate: 200");
    world.post("/resume");
    ExecutorService writers = Executors.newFixedThreadPool(8);
    try {
      var ids =
          IntStream.range(0, 200)
              .mapToObj(
                  n ->
                      CompletableFuture.supplyAsync(
                          () -> world.spawn("{components: {n: " + n + "}}"), writers))
              .toList()
              .stream()
              .map(CompletableFuture::join)
              .toList();
      Map<Long, Tree> found = Mirror.of(world.get("/entities?limit=200"));
      assertThat(ids)
          .map(id -> found.get(id).whole("n"))
          .isEqualTo(LongStream.range(0, 200).boxed().toList());
    } finally {
      writers.shutdown();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          components | {a: int}              | {a: int, b: vec2}
          resources  | 5                     | 6
          prefabs    | {components: {hp: 1}} | {children: [{}]}
          """)
  void aDefinitionIsPutReplacedListedAndDeleted(String kind, String first, String second) {
    Client world = world("");
    world.send("PUT", "/" + kind + "/x", first).expect(201).is(first);
    world.send("PUT", "/" + kind + "/x", second).expect(200);
    world.get("/" + kind).at(kind + "/x").is(second);
    world.delete("/" + kind + "/x");
    world.send("GET", "/" + kind + "/x").problem(404);
    world.send("DELETE", "/" + kind + "/x").problem(404);
  }
}
