package dev.orrery.service.internal.rules;

import static dev.orrery.service.testing.Client.encode;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each example, as the service offers it, against what is known to come of it. */
class ExamplesTest extends ServiceTest {
  private static final Path FOLDER = Path.of("../examples");

  static List<String> names() throws IOException {
    try (Stream<Path> files = Files.list(FOLDER)) {
      return files
          .map(file -> file.getFileName().toString().replace(".yaml", ""))
          .sorted()
          .toList();
    }
  }

  private Client example(String name) {
    String spec = api.send("GET", "/api/examples/" + name).text();
    api.send("POST", "/api/worlds?paused", spec).expect(201);
    return new Client(api.port(), "/api/worlds/" + name);
  }

  /** A probe's value at each tick from 0. */
  private static List<Long> series(Client world, String probe) {
    Tree samples = world.get("/samples");
    int column = samples.at("columns").elements().indexOf(new Tree(probe));
    return samples.at("rows").elements().stream().map(row -> row.whole("" + column)).toList();
  }

  private static double measure(Client world, String expression) {
    return ((Number) world.eval(expression).value()).doubleValue();
  }

  @Test
  void theListNamesEveryFile() throws IOException {
    Tree examples = api.get("/api/examples").at("examples");
    assertThat(examples.each("name").value()).isEqualTo(names());
    assertThat(examples.elements()).allMatch(one -> !one.text("description").isBlank());
    assertThat(api.send("GET", "/api/examples/boid").problem(404).text("detail"))
        .contains("'boids'");
  }

  @ParameterizedTest
  @MethodSource("names")
  void anExampleIsServedAsItsFile(String name) throws IOException {
    Response served = api.send("GET", "/api/examples/" + name);
    assertThat(served.header("Content-Type")).contains("yaml");
    assertThat(served.text()).isEqualTo(Files.readString(FOLDER.resolve(name + ".yaml")));
  }

  @ParameterizedTest
  @MethodSource("names")
  void itsSpecPostsBackToAnEqualSpec(String name) {
    Client world = example(name);
    Tree spec = world.get("/spec");
    Response json = world.send("GET", "/spec");
    Response yaml = world.send("GET", "/spec", "", "Accept", "application/yaml");
    assertThat(yaml.text()).startsWith("name: " + name);
    assertThat(spec.at("rules").elements()).isNotEmpty();
    for (Response form : List.of(json, yaml)) {
      api.send(
              "POST",
              "/api/worlds?paused&replace",
              form.text(),
              "Content-Type",
              form.header("Content-Type"))
          .expect(201)
          .has("{entityCount: 0}");
      assertThat(world.get("/spec")).isEqualTo(spec);
    }
  }

  @Test
  void walkersTurnAndArrive() {
    Client world = example("walkers");
    try (EventStream stream = world.stream("observe=emit").started()) {
      world.send("POST", "/rules/go/run", "{to: [30, 40]}").expect(200);
      world.post("/step");
      assertThat(measure(world, "distance(entity('slow').sprite.position, vec2(2.4, 3.2))"))
          .isLessThan(1e-9);
      assertThat(measure(world, "distance(entity('fast').position, vec2(-93.6941, 192.2389))"))
          .isLessThan(1e-4);
      List<Tree> turns = stream.batch().stream().map(turn -> turn.data().at("data")).toList();
      assertThat(turns).extracting(turn -> turn.whole("from")).containsExactly(45L, 90L);
      assertThat(turns.get(0).number("to")).isCloseTo(36.8699, within(1e-4));
      assertThat(turns.get(1).number("to")).isCloseTo(140.9061, within(1e-4));
      world.step(99, "!has(entity('slow').target)").has("{tick: 13}");
      world.keys("/groups/walking").is("[fast]");
      world.step(99, "!has(entity('fast').target)").has("{tick: 21}");
      world.components("fast").has("{position: {x: 30, y: 40}}");
      world.delete("/entities/slow");
      stream.only().is("emit", "{event: spriteDropped, data: {image: logo.png}}");
    }
  }

  @Test
  void threeBlastsCreditOneKill() {
    Client world = example("explosion");
    try (EventStream stream = world.stream("observe=emit").started()) {
      world.post("/step");
      stream.only().is("emit", "{event: killed, data: {victim: bunker, by: second}}");
    }
    world.eval("entities(health).map(o, o.health)").is("[-80, 20, 50]");
    assertThat(world.get("/graphs/hits/join?mode=end").at("nodes").elements())
        .extracting(node -> node.at("relations").elements().size())
        .containsExactly(3, 1);
    world.post("/step").has("{entityCount: 3}");
    world.components("bunker").has("{health: -80}");
  }

  @Test
  void armiesGrowAndFallWithoutDebt() {
    Client world = example("skirmish");
    world.step(1500, "entities(purse).exists(o, o.purse.gold < 0)").has("{stoppedBy: ticks}");
    List<Long> red = series(world, "red");
    List<Long> blue = series(world, "blue");
    assertThat(red).startsWith(14L).anyMatch(count -> count > 14);
    assertThat(blue).startsWith(15L);
    assertThat(Stream.concat(red.stream(), blue.stream())).anyMatch(count -> count < 10);
  }

  @Test
  void theMoonIsCarriedByItsPlanet() {
    Client world = example("orrery");
    world.post("/step?ticks=90");
    Tree moon =
        world
            .get("/entities?where=" + encode("name == 'moon'"))
            .at("entities/0/components/worldTransform/position");
    assertThat(new double[] {moon.number("x"), moon.number("y"), moon.number("z")})
        .containsExactly(new double[] {0, 16, 0}, within(1e-6));
  }

  @Test
  void boidsLineUpWithTheirNeighbours() {
    Client world = example("boids");
    String agreement =
        "entities(velocity).avg(me, near(me.position, 5).filter(you, you != me).avg(you, dot(me.velocity, you.velocity)))";
    assertThat(measure(world, agreement)).isLessThan(0.3);
    world.post("/step?ticks=150");
    assertThat(measure(world, agreement)).isGreaterThan(0.5);
    assertThat(measure(world, "entities(velocity).max(o, abs(1 - length(o.velocity)))"))
        .isLessThan(1e-9);
    world.eval("entities(position).filter(o, confine(o.position) != o.position)").is("[]");
  }

  @Test
  void anEpidemicSpreadsAndLosesNobody() {
    Client world = example("epidemic");
    world.post("/step?ticks=60");
    assertThat(world.get("/samples").at("rows").elements())
        .hasSize(61)
        .allMatch(row -> row.whole("1") + row.whole("2") + row.whole("3") == 2000);
    assertThat(series(world, "immune").subList(39, 41)).containsExactly(0L, 10L);
    assertThat(series(world, "sick").get(60)).isGreaterThan(100);
  }

  @Test
  void schellingsHouseholdsSortThemselvesOneToACell() {
    Client world = example("schelling");
    world.post("/step?ticks=20");
    assertThat(world.eval("entities(position).map(o, o.position)").elements())
        .hasSize(1000)
        .doesNotHaveDuplicates();
    List<Long> happy = series(world, "happy");
    assertThat(happy.get(1)).isLessThan(750);
    assertThat(happy.get(20)).isGreaterThan(950);
  }

  @Test
  void noSheepIsEatenTwice() {
    Client world = example("wolf-sheep");
    world.send("PUT", "/resources/sheepBirth", "0").expect(200);
    world.run("{with: [sheep], do: [{set: {energy: 1000}}]}");
    world.post("/step?ticks=15");
    assertThat(measure(world, "res.meals")).isGreaterThan(5);
    world.eval("res.meals + entities(sheep).size()").is("60");
  }

  @Test
  void robotsDeliverOneJobAtATimeAndTakeFixes() {
    Client world = example("warehouse");
    world
        .step(400, "entities(robot).exists(o, o.incoming('assigned').size() > 1)")
        .has("{stoppedBy: ticks}");
    assertThat(measure(world, "res.delivered")).isGreaterThan(10);
    world.send("POST", "/entities?upsert", "{key: agv-1, components: {fix: [1, 2]}}");
    world.components("agv-1").has("{position: {x: 1, y: 2}}");
  }
}
