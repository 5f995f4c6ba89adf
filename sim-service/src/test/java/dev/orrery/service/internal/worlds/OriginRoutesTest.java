package dev.orrery.service.internal.worlds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.World;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceTest;
import java.io.ByteArrayOutputStream;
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
}
