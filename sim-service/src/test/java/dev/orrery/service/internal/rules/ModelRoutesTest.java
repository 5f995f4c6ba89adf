package dev.orrery.service.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.Tree;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The routes of layers, functions and invariants, and the warnings of traps. */
class ModelRoutesTest extends ServiceTest {
  private static final String FIELD =
      "space: {size: [3, 2], grid: true}, layers: {height: float, wall: bool}";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[[1, 2.5, 3], [4, 5, -6]]",
        "1,2.5,3\r\n4,5,-6\r\n\r\n",
        "\uFEFF1;2,5;3\n4;5;-6\n;;",
        " 1  2.5 3\n 4  5  -6",
        "1\t2,5\t3\n4\t5\t-6\n",
        "\"1\",\"2.5\",\"3\"\n4, 5, -6",
        "- [1, 2.5, 3]\n- [4, 5, -6]"
      })
  void rowsAreReadAsPeopleSaveThem(String rows) {
    Client world = world(FIELD);
    world.send("PUT", "/layers/height", rows).expect(200).has("{width: 3, height: 2}");
    world.get("/layers/height").is("[[1, 2.5, 3], [4, 5, -6]]");
  }

  @Test
  void whatIsExportedGoesBackIn() {
    Client world = world(FIELD);
    world.send("PUT", "/layers/wall", "0 1 0\n1 0 0").expect(200);
    String csv = world.send("GET", "/layers/wall?format=csv").text();
    world.send("PUT", "/layers/copy", "bool").expect(201);
    world.send("PUT", "/layers/copy", csv, "Content-Type", "text/csv").expect(200);
    world.get("/layers/copy").is("[[false, true, false], [true, false, false]]");
  }

  @Test
  void badRowsNameTheirPlaceAndChangeNothing() {
    Client world = world(FIELD);
    assertThat(world.send("PUT", "/layers/height", "1 2 3\n4 5").problem(422).text("detail"))
        .contains("y = 1");
    assertThat(world.send("PUT", "/layers/height", "1 2 3\n4 x 6").problem(422).text("detail"))
        .contains("cell 1, 1");
    world.get("/layers/height").is("[[0, 0, 0], [0, 0, 0]]");
  }

  @Test
  void aFrameHasLayersAndAGround() {
    Client world = world(FIELD);
    world.send("PUT", "/layers/height", "{set: here.x}").expect(200);
    try (EventStream frames =
        world.frames("layer=height&ground=" + Client.encode("height[here] > here.y"))) {
      frames
          .next()
          .data()
          .has(
              "{layers: {height: [[0, 1, 2], [0, 1, 2]]}, ground: [[false, true, true], [false, false, true]]}");
    }
  }

  @Test
  void aForkOfThePastReplaysLayersFunctionsAndTimers() {
    Client world = world(FIELD);
    world.send("PUT", "/layers/height", "1 2 3\n4 5 6").expect(200);
    world.send("PUT", "/functions/twice", "{args: {x: float}, value: 2 * x}").expect(201);
    world.send("PUT", "/invariants/low", "height[vec2(0, 0)] < 100").expect(201);
    world
        .send(
            "PUT",
            "/rules/rise",
            "{args: {}, cells: true, do: {set: {'height[here]': 'twice(height[here])'}}}")
        .expect(201);
    world.run("{do: {each: {i: range(9)}, later: {in: (i + 1) * dt, call: rise}}}");
    world.post("/step?ticks=2");
    Tree past = world.get("/checksum");
    world.post("/step?ticks=9").at("error").has("{system: low, tick: 7}");
    world.send("POST", "/fork", "{name: past, tick: 2}").expect(201);
    Client fork = new Client(api.port(), "/api/worlds/past");
    assertThat(fork.get("/checksum")).isEqualTo(past);
    fork.post("/step?ticks=9").has("{status: failed, tick: 7}");
    assertThat(fork.get("/checksum")).isEqualTo(world.get("/checksum"));
  }

  @Test
  void trapsAreNamedInQueriesAndSteps() {
    Client world = world("dt: 0.3, components: {time: float}");
    assertThat(
            world.get("/entities?with=time&where=" + Client.encode("time > 5")).text("warnings/0"))
        .contains("self.time");
    assertThat(world.step(99, "time >= 0.9").text("warnings/0")).contains("tick >= 3");
  }

  @Test
  void aRandomUntilDoesNotDependOnEarlierReads() {
    long unread = world("seed: 0").step(200, "chance(0.05)").whole("tick");
    api.send("POST", "/api/worlds", "{name: read, paused: true}").expect(201);
    Client read = new Client(api.port(), "/api/worlds/read");
    read.eval("random()");
    read.eval("random()");
    assertThat(read.step(200, "chance(0.05)").whole("tick")).isEqualTo(unread).isLessThan(200);
  }
}
