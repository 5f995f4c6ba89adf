package dev.orrery.service.internal.http;

import static dev.orrery.service.testing.Client.encode;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The slips of a first hour, and what points the way out of each. */
class HintsTest extends ServiceTest {
  private static final String[] AS_CURL = {"Content-Type", "application/x-www-form-urlencoded"};

  @Test
  void aSkipCanStillBeSeenAfterLaterRuns() {
    Client world =
        world(
            """
            entities: [{components: {n: 1}}],
            rules: [{name: rare, with: [n], where: tick <= 2, do: [{set: {parent: "entity('dsk')"}}]}]""");
    world.post("/step?ticks=5");
    world
        .get("/systems")
        .at("systems")
        .elements()
        .get(0)
        .has(
            "{skipped: 0, skippedInAll: 2, lastSkipTick: 2, lastSkip: The value for parent was null.}");
  }

  @Test
  void aNewComponentWithNearlyAnOldNameIsWarnedOfOnce() {
    Client world = world("components: {customer: float}");
    String spec = "{key: a, components: {custmer: 1, unrelated: 2}}";
    assertThat(world.send("POST", "/entities", spec).expect(201).at("warnings").elements())
        .singleElement()
        .satisfies(
            warning -> assertThat((String) warning.value()).contains("'custmer'", "'customer'"));
    assertThat(world.send("PATCH", "/entities/a", "{components: {custmer: 2}}").text())
        .doesNotContain("warnings");
    assertThat(world.send("PATCH", "/entities/a", "{components: {unrelatd: 2}}").text())
        .contains("Did you mean 'unrelated'");
  }

  @Test
  void entitiesBetweenTheCellsOfAGridAreWarnedOf() {
    String spec =
        """
        {name: hints-grid, paused: true, space: {size: [4, 4], grid: true}, components: {position: vec2},
         entities: [{count: 8, set: {position: "vec2(index %% 4, %s)"}}]}""";
    assertThat(api.send("POST", "/api/worlds", spec.formatted("index / 4")).text())
        .contains("6 entities, such as entity 2, are on no cell");
    assertThat(api.send("POST", "/api/worlds?replace", spec.formatted("floor(index / 4)")).text())
        .contains("\"entityCount\":8")
        .doesNotContain("warnings");
    api.delete("/api/worlds/hints-grid");
  }

  @Test
  void theSpecOfAPausedWorldMakesAPausedWorld() {
    world("").get("/spec").has("{paused: true}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "name: life description: cells | --data-binary @file",
        "life.yaml | --data-binary @file"
      })
  void aFileThatCurlDidNotSendWholeIsExplained(String body, String advice) {
    assertThat(api.send("POST", "/api/worlds", body, AS_CURL).text()).contains(advice);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "entities().filter(o => o.id > 1) | as in filter(o, o.hp > 0)",
        "entities().filter(o -> o.id > 1) | as in filter(o, o.hp > 0)",
        "entities().count() | with .size()",
        "entities().length() | with .size()",
        "entities().any(o, true) | list.exists(o, condition)",
        "range(res.width) | {type: int"
      })
  void habitsFromOtherLanguagesAreTranslated(String expression, String advice) {
    Response reply =
        world("resources: {width: 20}").send("GET", "/eval?expr=" + encode(expression));
    assertThat(reply.problem(422).text("detail")).contains(advice);
  }

  @Test
  void wrongUrlsNameTheRightOnes() {
    Client world = world("");
    assertThat(world.send("GET", "/entities?where=true&&tick==0").problem(400).text("detail"))
        .contains("%26%26");
    assertThat(world.send("POST", "/rules/rush").problem(405).text("detail")).contains("add /run");
    assertThat(world.send("POST", "/step", "ticks=100", AS_CURL).problem(422).text("detail"))
        .contains("step?ticks=");
  }

  @Test
  void aMisspeltResourceIsRefusedUnlessItComesWithAType() {
    Client world = world("resources: {speed: 1, x: 1}");
    assertThat(world.send("PUT", "/resources/sped", "3").problem(422).text("detail"))
        .contains("Did you mean 'speed'?", "{type, value}");
    world.get("/resources").at("resources").is("{speed: 1.0, x: 1.0}");

    world.send("PUT", "/resources/speed2", "{type: float, value: 2}").expect(201);
    world.send("PUT", "/resources/speed2", "4").expect(200);
    world.send("PUT", "/resources/y", "5").expect(201);
    world.send("PUT", "/resources/gravity", "6").expect(201);
    world
        .get("/resources")
        .at("resources")
        .is("{gravity: 6.0, speed: 1.0, speed2: 4.0, x: 1.0, y: 5.0}");
  }
}
