package dev.orrery.service.internal.past;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.internal.history.Playback;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.SlowClient;
import dev.orrery.service.testing.Tree;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PastRoutesTest extends ServiceTest {
  @Test
  void aHistoryNamesWhoMadeEachChangeAlsoOfADeadEntity() {
    Client world =
        world(
            """
            dt: 1, modules: [motion], components: {seen: tag, hp: int},
            entities: [{key: a, components: {position: [0, 0], velocity: [1, 0]}}],
            rules: [{name: see, observe: [change], with: [position], do: [{set: {seen: true}}, {later: {in: 1, call: die, self: self}}]},
              {name: die, args: {}, with: [seen], do: [{despawn: self}]}]""");
    world.patch("a", "{hp: 1}");
    world.post("/step?ticks=3");
    Tree changes =
        world
            .get("/entities/a/history?select=position,seen,hp")
            .has("{initial: {}, next: null}")
            .at("changes");
    changes.each("tick").is("[0, 0, 1, 1, 2, 2, 2]");
    changes.each("by/kind").is("[request, request, system, rule, rule, rule, rule]");
    changes.each("by/name").is("[create, patch, motion, see, die, die, die]");
    world.send("GET", "/entities/b/history").problem(404);
  }

  @Test
  void aSeriesIsNullWhereTheWorldLackedWhatItNames() {
    Client world = world("");
    world.post("/step?ticks=2");
    world.spawn("{components: {hp: 1}}");
    world.post("/step?ticks=3");
    assertThat(
            world
                .send("GET", "/series?expr=tick&expr=entities(hp).size()&every=2&format=csv")
                .text())
        .isEqualTo("tick,tick,entities(hp).size()\r\n0,0,\r\n2,2,1\r\n4,4,1\r\n");
    world.get("/series?first&expr=false").has("{rows: []}");
    world.send("GET", "/series?expr=entities(hq).size()").problem(422);
    world.get("").has("{keptFrom: 0}");
    assertThat(world.send("GET", "/entities?tick=6").problem(422).text("detail"))
        .contains("from 0 to 5");
  }

  @Test
  void aSeriesGoesOnPastATickThatFailed() {
    Client world = world("invariants: {early: tick != 2}");
    world.post("/step?ticks=5").has("{status: failed}");
    world.post("/step?ticks=2");
    world.get("/series?expr=tick").at("rows").each("1").is("[0, 1, 2, 3, 4]");
  }

  @Test
  void theWorkEndsWhenItsClientLeaves() throws IOException {
    Client world = world("");
    world.post("/step?ticks=9000");
    String slow = Client.encode("range(5000).sum(i, range(5000).sum(j, sin(i + j)))");
    try (var unused = new SlowClient(world, "GET", "/series?expr=" + slow)) {
      eventually(() -> assertThat(isReplaying()).isTrue());
    }
    eventually(() -> assertThat(isReplaying()).isFalse());
  }

  private static boolean isReplaying() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Stream::of)
        .anyMatch(frame -> frame.getClassName().equals(Playback.class.getName()));
  }

  @Test
  void aHistoryOfLargeValuesComesInPagesOfABoundedSize() {
    Client world =
        world(
            """
      components: {xs: list<int>}, entities: [{key: a, set: {xs: range(20000)}}],
      rules: [{name: up, with: [xs], do: [{set: {xs: "xs.map(x, x + 1)"}}]}]""");
    world.post("/step?ticks=300");
    assertThat(world.get("/entities/a/history").whole("next")).isBetween(1L, 200L);
  }
}
