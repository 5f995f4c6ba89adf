package dev.orrery.service.internal.worlds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.World;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.Tree;
import java.io.ByteArrayOutputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OriginRoutesTest extends ServiceTest {
  private static final String TOWN =
      """
     # Kept as typed: 1.10, é.
     resources: {people: {type: int, value: 2000}, pay: 1.10, paid: 0}
     entities: [{count: res.people, components: {purse: 0}}]
     rules: [{name: earn, with: [purse], do: [{increase: {purse: res.pay, res.paid: 1}}]}]
     """;

  private Client town() {
    api.send("POST", "/api/worlds?name=w&paused&seed=4&res.people=2", TOWN).expect(201);
    return api.world("w");
  }

  @Test
  void theOriginIsKeptAsItWasSentAndGoesWithAFork() {
    town().post("/step?ticks=2");
    api.world("w").send("POST", "/fork", "{name: f, tick: 1}").expect(201);
    Response origin = api.world("f").send("GET", "/origin");
    assertThat(origin.text()).isEqualTo(TOWN);
    assertThat(origin.header("Orrery-Resources")).isEqualTo("res.people=2");
    api.world("f")
        .send("POST", "/restart")
        .expect(201)
        .has("{name: f, tick: 0, seed: 4, entityCount: 2, status: paused}");
  }

  @Test
  void aRestartKeepsWhatRequestsHaveSetAndNotWhatRulesHave() {
    Client world = town();
    String first = world.get("/checksum").text("checksum");
    world.send("PUT", "/resources/pay", "5").expect(200);
    world.send("PUT", "/resources/people", "3").expect(200);
    world.send("PUT", "/rules/tax", "{with: [purse], do: [{increase: {purse: -1}}]}").expect(201);
    for (int seed = 1; seed <= 2; seed++) {
      world.post("/step?ticks=3");
      world
          .send("POST", "/restart", "{seed: " + seed + "}")
          .expect(201)
          .has("{seed: %s, entityCount: 3}", seed);
    }
    world.post("/step");
    world.eval("[res.paid, entities(purse).first().purse]").is("[3, 4]");
    world.send("POST", "/restart", "{definitions: original}").expect(201);
    world.get("/checksum").has("{checksum: '%s'}", first);
    world.get("/rules").at("rules").each("name").is("[earn]");
  }

  @Test
  void aWrongOriginIsRefusedAndAnotherTakesItsPlace() {
    Client world = town();
    world.send("PUT", "/origin", "entities: [{set: {purse: nothing}}]").problem(422);
    assertThat(world.send("GET", "/origin").text()).isEqualTo(TOWN);
    world.send("PUT", "/origin", "entities: [{count: 5, components: {purse: 1}}]").expect(200);
    world.get("").has("{entityCount: 2}");
    world.send("POST", "/restart").expect(201).has("{entityCount: 5}");
  }

  @Test
  void anAppliedOriginChangesOnlyWhatItsTextHasChanged() {
    Client world = town();
    world.send("PUT", "/resources/pay", "5").expect(200);
    world.send("PUT", "/probes/mine", "tick").expect(201);
    world.post("/step");
    String edited =
        """
      resources: {people: {type: int, value: 2000}, pay: 1.10, tax: 2}
      components: {rich: tag}
      entities: [{count: res.people, components: {purse: 9}}]
      rules: [{name: pay, with: [purse], do: [{increase: {purse: -res.tax}}]},
        {name: earn, with: [purse], do: [{increase: {purse: res.pay}}, {set: {rich: purse > 2}}]}]
      view: {size: purse, sliders: {tax: {min: 0, max: 5, step: 0.5}}}
      """;
    world
        .send("PUT", "/origin?apply", edited)
        .expect(200)
        .is(
            """
      {warnings: [], needsRestart: [entities], changedElsewhere: [probes/mine],
       applied: [components/rich, resources/paid, resources/tax, rules/earn, rules/pay, view]}
      """);
    world.post("/step");
    world.eval("entities(rich).map(o, o.purse)").is("[8, 8]");
    world.get("/rules").at("rules").each("name").is("[pay, earn]");
    world.get("/probes").at("probes").is("{mine: tick}");
    assertThat(world.send("GET", "/origin").text()).isEqualTo(edited);
    world.send("POST", "/fork", "{name: f}").expect(201);
    api.world("f").get("/spec").at("view/sliders").is("{tax: {min: 0, max: 5, step: 0.5}}");
    world.send("POST", "/restart").expect(201).has("{entityCount: 2}");
    world.get("/resources").at("resources").is("{pay: 5, people: 2, tax: 2}");
  }

  @Test
  void anAppliedOriginReordersRulesAndKeepsTheStateOfLayers() {
    String spec =
        "{space: {size: [1, 1]}, layers: {soil: [[%d]]}, rules: [{name: %s, do: []}, {name: %s, do: []}]}";
    api.send("POST", "/api/worlds?name=w&paused", spec.formatted(1, "a", "b")).expect(201);
    Client world = api.world("w");
    world
        .send("PUT", "/origin?apply", spec.formatted(2, "b", "a"))
        .expect(200)
        .has("{needsRestart: [layers/soil]}");
    world.get("/rules").at("rules").each("name").is("[b, a]");
    world.get("/layers/soil").is("[[1]]");
  }

  @Test
  void anOriginThatTheRunningWorldRefusesLeavesNoTrace() {
    Client world = town();
    world.send("PUT", "/probes/mine", "res.paid").expect(201);
    Tree spec = world.get("/spec");
    world.send("PUT", "/origin?apply", "{resources: {tax: 1}, view: {size: 2}}").problem(409);
    assertThat(world.get("/spec")).isEqualTo(spec);
    assertThat(world.send("GET", "/origin").text()).isEqualTo(TOWN);
  }

  @Test
  void aRangeBelongsInTheViewAndInAResourceMakesAStruct() {
    String dry = "/api/worlds?name=w&dryRun";
    assertThat(
            api.send(
                    "POST",
                    dry,
                    "{resources: {a: {type: float, value: 1, max: 2}}, probes: {p: res.a.max}}")
                .expect(200)
                .text("warnings/0"))
        .contains("res.a.value", "sliders");
    for (String sliders :
        List.of(
            "{b: {min: 0, max: 1}}",
            "{a: {min: 1, max: 1}}",
            "{a: {max: 1}}",
            "{a: {min: 0, max: 1, step: 0}}",
            "{s: {min: 0, max: 1}}")) {
      assertThat(
              api.send("POST", dry, "{resources: {a: 1, s: x}, view: {sliders: " + sliders + "}}")
                  .problem(422)
                  .text("pointer"))
          .startsWith("/view/sliders/");
    }
  }

  @Test
  void aWorldWithoutOneSaysSo() {
    ByteArrayOutputStream snapshot = new ByteArrayOutputStream();
    World.builder().build().snapshot().writeTo(snapshot);
    api.sendBytes("POST", "/api/worlds?name=w", snapshot.toByteArray()).expect(201);
    assertThat(api.world("w").send("GET", "/origin").problem(404).text("detail"))
        .contains("no origin");
    assertThat(api.world("w").send("POST", "/restart").problem(409).text("detail")).contains("PUT");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "entities: [{csv: pom.xml}]",
        "space: {size: [1, 1]}, layers: {a: {file: pom.xml}}"
      })
  void theServiceReadsNoFileThatASpecNames(String keys) {
    assertThat(api.send("POST", "/api/worlds?name=w", "{" + keys + "}").problem(422).text("detail"))
        .contains("none is read here");
  }

  @Test
  void aRestartKeepsAParameterInAnyCaseAndALayersNewType() {
    String spec =
        "{resources: {speed: 1, note: a}, space: {size: [1, 1]}, layers: {soil: [[0.5]]}}";
    api.send("POST", "/api/worlds?name=w&paused&res.Speed=7&res.note=" + "x".repeat(4000), spec)
        .expect(201);
    Client world = api.world("w");
    assertThat(world.send("GET", "/origin").header("Orrery-Resources"))
        .isEqualTo("res.Speed=7&res.note");
    world.delete("/layers/soil");
    world.send("PUT", "/layers/soil", "{type: bool}").expect(201);
    world.send("POST", "/restart").expect(201);
    world.eval("res.speed").is("7");
    world.eval("soil[vec2(0, 0)]").is("false");
  }

  @Test
  void anAppliedOriginMayHoldAllThatANewWorldMay() {
    api.send(
            "POST",
            "/api/worlds?name=w&paused&res.k=5&res.gone=1",
            "{resources: {k: 1, gone: 0}, space: {size: [1, 1]}, layers: {h: {type: int}}}")
        .expect(201);
    Client world = api.world("w");
    String edited =
        """
      {resources: {k: 2}, space: {size: [1, 1]}, layers: {h: [[2.5]]}, clock: now, entities: [{components: {y: 1}}],
       functions: {f: {value: g() + 1}, g: {value: 2}}, prefabs: {b: {prefab: c}, c: {components: {x: 1}}},
       rules: [{name: r, with: [y], do: [{set: {y: res.now + f()}}]}]}
      """;
    Tree before = world.get("/spec");
    Tree report =
        world
            .send("PUT", "/origin?apply&dryRun", edited)
            .expect(200)
            .has("{needsRestart: [clock, entities]}");
    assertThat(world.get("/spec")).isEqualTo(before);
    assertThat(world.send("PUT", "/origin?apply", edited).expect(200)).isEqualTo(report);
    for (String definitions : List.of("present", "original")) {
      world.send("POST", "/restart", "{definitions: " + definitions + "}").expect(201);
      world.eval("[res.k, h[vec2(0, 0)], f()]").is("[2, 2.5, 3]");
    }
  }
}
