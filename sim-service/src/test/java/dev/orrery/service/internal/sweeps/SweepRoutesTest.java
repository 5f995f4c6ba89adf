package dev.orrery.service.internal.sweeps;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.TestServer;
import dev.orrery.service.testing.Tree;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepRoutesTest extends ServiceTest {
  private static final String WALK =
      """
      {resources: {stride: 1, label: a, wind: {type: vec2, value: [0, 0]}}, entities: [{components: {x: 0}}],
       rules: [{name: walk, with: [x], do: [{increase: {x: res.stride + res.wind.x}}]},
               {name: runaway, with: [x], observe: [change], where: x < -1, do: [{increase: {x: -1}}]}],
       probes: {covered: 'entities(x).sum(e, e.x)'}}
      """;

  @AfterEach
  void deleteSweeps() {
    api.get("/api/sweeps")
        .at("sweeps")
        .elements()
        .forEach(sweep -> api.delete("/api/sweeps/" + sweep.text("name")));
  }

  private static Response submit(Client api, String keys) {
    return api.send("POST", "/api/sweeps", "{name: s, world: " + WALK + ", " + keys + "}");
  }

  private static Tree results(Client api) {
    eventually(() -> api.get("/api/sweeps/s").has("{status: done}"));
    return api.get("/api/sweeps/s/results");
  }

  @Test
  void runsAreInOrderOfResourcesByNameWithSeedsFastest() {
    submit(api, "vary: {stride: [1, 2], label: ['=b', c]}, seeds: [7, 3], ticks: 2")
        .expect(202)
        .has("{total: 8, done: 0}");
    Tree results = results(api).has("{columns: [run, seed, label, stride, tick, covered, error]}");
    assertThat(results.at("rows").elements()).hasSize(8);
    results.at("rows/2").is("[2, 7, '=b', 2, 2, 4.0, null]");
    results.at("rows/5").is("[5, 3, c, 1, 2, 2.0, null]");
    assertThat(api.send("GET", "/api/sweeps/s/results?format=csv").text())
        .startsWith("run,seed,label,stride,tick,covered,error\r\n0,7,'=b,1,2,2.0,\r\n");
  }

  @Test
  void untilEndsARunAndItsLastTickIsSampledToo() {
    submit(
            api,
            "vary: {wind: [[1, 0]]}, ticks: 100, sampleEvery: 2, until: 'entities(x).sum(e, e.x) >= 6'")
        .expect(202);
    results(api)
        .at("rows")
        .is(
            "[[0, 0, [1, 0], 0, 0.0, null], [0, 0, [1, 0], 2, 4.0, null], [0, 0, [1, 0], 3, 6.0, null]]");
    assertThat(api.send("GET", "/api/sweeps/s/results?format=csv").text())
        .contains("0,0,\"[1,0]\",3,6.0,");
  }

  @Test
  void aFailingRunGivesARowWithItsError() {
    submit(api, "vary: {stride: [-1, 1]}, ticks: 5").expect(202);
    Tree rows = results(api).at("rows");
    assertThat(rows.whole("0/3")).isEqualTo(2);
    assertThat(rows.text("0/5")).contains("runaway");
    rows.at("1").is("[1, 0, 1, 5, 5.0, null]");
    api.get("/api/sweeps/s").has("{done: 2, failed: 1}");
  }

  @Test
  void aRowOfAnExampleIsThatOfAPlainRun() {
    api.send(
            "POST",
            "/api/sweeps",
            "{name: s, world: epidemic, vary: {contagion: [0.3]}, seeds: [5], ticks: 20}")
        .expect(202);
    List<Tree> row = results(api).at("rows/0").elements();
    api.send(
            "POST",
            "/api/worlds?paused&seed=5&res.contagion=0.3",
            api.send("GET", "/api/examples/epidemic").text())
        .expect(201);
    api.post("/api/worlds/epidemic/step?ticks=20");
    assertThat(row.subList(3, row.size() - 1))
        .isEqualTo(api.get("/api/worlds/epidemic/samples?from=20").at("rows/0").elements());
  }

  @Test
  void whatIsWrongIsRefusedAtItsPlaceBeforeAnyRun() {
    Map.of(
            "ticks: 1, vary: {strid: [1]}", "/vary/strid",
            "ticks: 1, vary: {stride: [1, fast]}", "/vary/stride/1",
            "ticks: 1, vary: {stride: []}", "/vary/stride",
            "ticks: 1, seeds: 100000, vary: {stride: [1, 2]}", "/vary",
            "ticks: 1000000, sampleEvery: 1", "/sampleEvery",
            "ticks: 1, until: nothing", "/until",
            "ticks: 1, seeds: [1, x]", "/seeds/1",
            "seeds: 1", "/ticks")
        .forEach((keys, pointer) -> submit(api, keys).problem(422).has("{pointer: %s}", pointer));
    Map.of(
            "epidemik", "/world",
            "{rules: [{name: r, do: 1}]}", "/world/rules/0/do",
            "{probes: {seed: '1'}}", "/world/probes/seed")
        .forEach(
            (world, pointer) ->
                api.send("POST", "/api/sweeps", "{name: s, ticks: 1, world: " + world + "}")
                    .problem(422)
                    .has("{pointer: %s}", pointer));
    api.get("/api/sweeps").is("{sweeps: []}");
  }

  @Test
  void aRestartKeepsTheFinishedRunsAndGoesOnWithTheRest(@TempDir Path folder) {
    String keys =
        "vary: {stride: [1, 0, 0, 0]}, ticks: 10000000, until: 'res.stride > 0 || tick == 30000'";
    String store = "orrery.store.directory=" + folder;
    try (TestServer first = new TestServer(store)) {
      Client before = first.client();
      first.bean(Sweeps.class).stop();
      submit(before, keys).expect(202);
      submit(before, keys).problem(409);
      SweepTable table = first.bean(Sweeps.class).table;
      Run marked = new Run(2, List.of(Arrays.asList(9L, 9.5, null)), false);
      table.finish(table.get("s").id(), marked);
      table.finish(table.get("s").id(), marked);
      before.get("/api/sweeps/s").has("{status: running, done: 1}");
      before.send("GET", "/api/sweeps/s/results").problem(409);
      before.get("/api/sweeps/s/results?partial").at("rows").each("0").is("[2]");
    }
    try (TestServer second = new TestServer(store)) {
      results(second.client()).at("rows").each("3").is("[1, 30000, 9, 30000]");
    }
  }

  @Test
  void deletingASweepFreesTheCoresForTheNext() {
    submit(api, "seeds: 1000, ticks: 10000000").expect(202);
    api.delete("/api/sweeps/s");
    api.send("GET", "/api/sweeps/s/results").problem(404);
    submit(api, "ticks: 0").expect(202);
    results(api).at("rows").is("[[0, 0, 0, 0.0, null]]");
  }
}
