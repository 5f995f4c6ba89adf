package dev.orrery.service.internal.sweeps;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.TestServer;
import dev.orrery.service.testing.Tree;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SweepRoutesTest extends ServiceTest {
  private static final String WALK =
      """
      {resources: {stride: 1, label: a, wind: {type: vec2, value: [0, 0]}}, entities: [{components: {x: 0}}],
       rules: [{name: walk, with: [x], do: [{increase: {x: res.stride + res.wind.x}}]},
               {name: runaway, with: [x], observe: [change], where: x < -1, do: [{increase: {x: -1}}]}],
       probes: {covered: 'entities(x).sum(e, e.x)'},
       tables: {steps: {with: [x], columns: {stride: x}, keep: 2}}}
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
      RunQueue.Job job = new RunQueue.Job(table.get("s"), table.plan(table.get("s")), new BitSet());
      RunWriter.Piece marked = new RunWriter.Piece(job, 2, List.of(), 0, "[[9,9.5,null]]", false);
      table.store(List.of(marked, marked));
      table.store(List.of(marked));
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

  private Tree finished(String keys) {
    return api.send("POST", "/api/sweeps?wait&replace", "{name: s, " + keys + "}")
        .expect(200)
        .has("{status: done}");
  }

  @Test
  void pointsAreCrossedWithVaryAndTablesHaveTheirValuesInFront() {
    finished(
            "world: "
                + WALK
                + ", points: [{stride: 1, wind.x: 10}, {stride: 2, wind.x: 0}], vary: {label: [a, b]}, ticks: 3, until: 'entities(x).first().x > 20'")
        .at("asked")
        .has("{ticks: 3}");
    Tree results =
        api.get("/api/sweeps/s/results?include=stoppedBy,skipped")
            .has(
                "{columns: [run, seed, label, stride, wind.x, tick, covered, error, stoppedBy, skipped]}");
    results.at("rows/1").is("[1, 0, b, 1, 10, 2, 22, null, until, 0]");
    results.at("rows/2").is("[2, 0, a, 2, 0, 3, 6, null, ticks, 0]");
    Tree steps =
        api.get("/api/sweeps/s/tables/steps?from=2")
            .has(
                "{columns: [run, seed, label, stride, wind.x, tick, id, key, steps.stride], dropped: 6}");
    steps.at("rows").each("8").is("[22, 22, 4, 6, 4, 6]");
    assertThat(api.send("GET", "/api/sweeps/s/tables/step").problem(404).text("detail"))
        .contains("'steps'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"lhs", "sobol"})
  void aSampleHasOnePointInEachPartOfEachRange(String method) {
    finished(
        "world: {resources: {a: 0, n: {type: int, value: 0}}}, ticks: 0, sample: {method: %s, count: 16, ranges: {a: [2, 18], n: [-3, 12]}}"
            .formatted(method));
    List<Tree> rows = api.get("/api/sweeps/s/results").at("rows").elements();
    assertThat(rows.stream().map(row -> (long) row.number("2") - 2))
        .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 16).boxed().toList());
    assertThat(rows.stream().map(row -> row.whole("3")))
        .containsExactlyInAnyOrderElementsOf(LongStream.range(-3, 13).boxed().toList());
  }

  @Test
  void aVariedStructKeepsItsOtherFields() {
    String spec =
        "resources: {rates: {infect: 0.3, recover: 0.1}}, probes: {both: res.rates.infect + res.rates.recover}";
    finished("world: {" + spec + "}, vary: {rates: [{infect: 0.5}]}, ticks: 1");
    api.get("/api/sweeps/s/results").at("rows/0/4").is("0.6");
    api.send(
            "POST",
            "/api/worlds?name=w&paused&res.rates=" + Client.encode("{infect: 0.5}"),
            "{" + spec + "}")
        .expect(201);
    api.world("w").eval("res.rates").is("{infect: 0.5, recover: 0.1}");
  }

  @Test
  void whatASweepWouldIgnoreIsNamed() {
    assertThat(
            finished(
                    "world: {sampleEvery: 5, resources: {n: 1}, setup: {do: {set: {res.n: 1}}}}, vary: {n: [1, 2]}, ticks: 1")
                .at("warnings")
                .elements())
        .satisfiesExactly(
            first -> assertThat((String) first.value()).contains("/world/setup", "res.n"),
            second -> assertThat((String) second.value()).contains("sampleEvery: 5"));
  }

  @Test
  void runsGoOnFromAWorldOrBeginFromItsOrigin() {
    api.send("POST", "/api/worlds?name=w&paused&res.stride=3", WALK).expect(201);
    api.world("w").post("/step?ticks=10");
    finished("from: {world: w, tick: 4}, vary: {stride: [0, 1]}, ticks: 2");
    api.get("/api/sweeps/s/results")
        .at("rows")
        .is("[[0, 0, 0, 6, 12, null], [1, 0, 1, 6, 14, null]]");
    finished("from: {world: w}, ticks: 1").at("asked/from").is("{world: w, tick: 10}");
    finished("from: {world: w, origin: true}, ticks: 2");
    api.get("/api/sweeps/s/results").at("rows").is("[[0, 0, 2, 6, null]]");
    api.send("POST", "/api/sweeps", "{name: t, from: {world: v}, ticks: 1}")
        .problem(422)
        .has("{pointer: /from/world}");
  }

  @Test
  void aSweepThatIsStoppedKeepsItsFinishedRuns() {
    submit(api, "vary: {stride: [1, 0, 0]}, ticks: 10000000, until: 'res.stride > 0'").expect(202);
    eventually(() -> api.get("/api/sweeps/s").has("{done: 1}"));
    api.post("/api/sweeps/s/stop").has("{status: stopped, done: 1}");
    api.get("/api/sweeps/s?wait").has("{status: stopped}");
    api.get("/api/sweeps/s/results").at("rows").each("0").is("[0]");
  }

  @Test
  void variedValuesWinOverSetOnesWhichWinOverThoseOfTheOrigin() {
    String spec =
        "{resources: {r: {a: 0, b: 0, c: 0}}, probes: {sum: res.r.a + res.r.b + res.r.c}}";
    api.send("POST", "/api/worlds?name=w&paused&res.r.a=1&res.r.b=2&res.r.c=3", spec).expect(201);
    finished(
        "from: {world: w, origin: true}, set: {r.a: 10, r.b: 20}, vary: {r: [{a: 100}]}, ticks: 1");
    api.get("/api/sweeps/s/results").at("rows/0/4").is("123");
    String overlapping = "{name: t, ticks: 1, world: " + spec + ", vary: {R: [{a: 1}], r.a: [2]}}";
    assertThat(api.send("POST", "/api/sweeps", overlapping).problem(422).text("detail"))
        .contains("two places");
  }
}
