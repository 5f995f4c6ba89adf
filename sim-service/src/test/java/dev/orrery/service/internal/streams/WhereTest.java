package dev.orrery.service.internal.streams;

import static dev.orrery.service.testing.Client.encode;
import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.internal.worlds.WorldRegistry;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Received;
import dev.orrery.service.testing.ServiceTest;
import org.junit.jupiter.api.Test;

class WhereTest extends ServiceTest {
  private Client unit() {
    return world("components: {hp: int}, entities: [{key: a, components: {hp: 9, gold: 1}}]");
  }

  @Test
  void aComponentThatIsOnlyTestedAddsAndRemovesButIsNeverShown() {
    Client world = unit();
    try (EventStream stream = world.stream("with=gold&where=" + encode("hp < 5")).started()) {
      world.patch("a", "{hp: 4}");
      stream.only().is("add", "{key: a, components: {gold: 1}}");
      world.patch("a", "{hp: 3}");
      world.patch("a", "{hp: 2, gold: 2}");
      stream.only().is("change", "{components: {gold: 2}, old: {gold: 1}}");
      world.patch("a", "{hp: 8, gold: 3}");
      stream.only().is("remove", "{old: {gold: 2}, despawned: false}");
    }
  }

  @Test
  void aWherePastALimitEmptiesItsStreamUntilAClientOpensItAgain() {
    Client world = unit();
    world.patch("a", "{text: short}");
    String query = "initial&with=hp&where=" + encode("text + text != ''");
    try (EventStream stream = world.stream(query)) {
      assertThat(stream.batch()).extracting(Received::name).containsExactly("reset", "add");
      world.patch("a", "{text: " + "x".repeat(600_000) + "}");
      assertThat(stream.only().data().text("warnings/0")).contains("Nothing matches");
      world.get("").has("{status: paused}");
      world.patch("a", "{text: short}");
      try (EventStream later = world.stream(query)) {
        assertThat(later.batch()).extracting(Received::name).containsExactly("reset", "add");
        assertThat(stream.batch()).extracting(Received::name).containsExactly("reset", "add");
      }
    }
  }

  @Test
  void aGroupThatComesToReadBeyondItsEntitiesIsRefusedToNewClients() {
    Client world = unit();
    world.send("PUT", "/groups/g", "{where: hp > 0}").expect(201);
    try (EventStream stream = world.stream("group=g").started()) {
      world.send("PUT", "/groups/g", "{where: hp > tick}").expect(200);
      assertThat(stream.only().data().text("warnings/0")).contains("uses tick");
      assertThat(world.send("GET", "/events?group=g").problem(422).text("detail"))
          .contains("uses tick");
    }
  }

  @Test
  void replacingAFunctionThatItCallsResetsTheStream() {
    Client world =
        world(
            "entities: [{components: {hp: 5}}], functions: {low: {args: {n: float}, value: n < 3}}");
    try (EventStream stream = world.stream("initial&where=low(hp)").started()) {
      world.send("PUT", "/functions/low", "{args: {n: float}, value: n < 9}").expect(200);
      assertThat(stream.batch().stream().map(Received::name)).containsExactly("reset", "add");
    }
  }

  @Test
  void aFilterWithoutClientsIsDroppedOnceItHasCostMuch() {
    Client world =
        world(
            "modules: [motion], entities: [{count: 50000, components: {position: [0, 0], velocity: [1, 0]}}]");
    String query = "with=position&where=" + Client.encode("position.y > 1");
    String id;
    try (EventStream stream = world.stream(query)) {
      stream.next();
      id = stream.next().id();
    }
    eventually(
        () ->
            assertThat(SERVER.bean(WorldRegistry.class).get("w").running().streamCount()).isZero());
    world.post("/step?ticks=41");
    try (EventStream stream = world.stream(query, "Last-Event-ID: " + id)) {
      stream.next().is("reset", "{reason: expired}");
    }
  }

  @Test
  void aFilterThatKeepsAWorldFromItsPaceIsSuspendedAndToldWhy() {
    Client world =
        world(
            "tickRate: 1000, modules: [motion], entities: [{key: a, components: {hp: 1}}, {count: 1000, components: {position: [0, 0], velocity: [1, 0]}}]");
    String dear = Client.encode("range(2000).sum(i, sin(i + position.x)) > 1e9");
    try (EventStream costly = world.stream("with=position&where=" + dear).started();
        EventStream cheap = world.stream("with=hp").started()) {
      world.post("/resume");
      Received reset = costly.only();
      reset.is("reset", "{reason: overload}");
      assertThat(reset.data().text("warnings/0")).contains("half of its time");
      world.patch("a", "{hp: 2}");
      cheap.only().is("change", "{components: {hp: 2}}");
      world.get("").has("{status: running}");
    }
  }
}
