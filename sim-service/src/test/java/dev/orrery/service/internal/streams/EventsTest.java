package dev.orrery.service.internal.streams;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Mirror;
import dev.orrery.service.testing.Received;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.spec.internal.data.Json;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EventsTest extends ServiceTest {
  @Test
  void anEntityIsAddedChangedAndRemoved() {
    Client world = world("");
    try (EventStream stream = world.stream("with=hp").started()) {
      long id = world.spawn("{key: a, components: {hp: 10, other: 1}}");
      stream.only().is("add", "{tick: 0, id: %s, key: a, components: {hp: 10}}", id);
      world.patch("a", "{other: 2, hp: 10}");
      world.patch("a", "{hp: 7}");
      stream.only().is("change", "{components: {hp: 7}, old: {hp: 10}}");
      world.delete("/entities/a");
      stream.only().is("remove", "{id: %s, key: a, old: {hp: 7}, despawned: true}", id);
    }
  }

  @Test
  void enteringAndLeavingTheFilterAreAddAndRemove() {
    Client world = world("");
    try (EventStream stream = world.stream("with=a,b&without=frozen").started()) {
      long id = world.spawn("{components: {a: 1}}");
      world.patch(id, "{b: 2}");
      stream.only().is("add", "{components: {a: 1, b: 2}}");
      world.patch(id, "{a: 5, frozen: {}}");
      stream.only().is("remove", "{old: {a: 1, b: 2}, despawned: false}");
    }
  }

  @Test
  void observeAndSelectNarrowAStream() {
    Client world = world("");
    try (EventStream stream = world.stream("with=unit&select=hp,shield&observe=change").started()) {
      world.patch(world.spawn("{components: {unit: {}, hp: 1}}"), "{shield: 3}");
      stream.only().is("change", "{components: {hp: 1, shield: 3}, old: {shield: null}}");
    }
  }

  @Test
  void eachTickShowsWhatMovedAndNothingElse() {
    Client world =
        world(
            "dt: 1, modules: [motion], entities: [{components: {position: [0, 0], velocity: [1, 0]}}, {components: {position: [5, 5], velocity: [0, 0]}}]");
    try (EventStream stream = world.stream("with=position").started()) {
      world.post("/step?ticks=3");
      for (int tick = 1; tick <= 3; tick++) {
        stream
            .only()
            .is(
                "change",
                "{tick: %s, components: {position: {x: %<s, y: 0}}, old: {position: {x: %s, y: 0}}}",
                tick,
                tick - 1);
      }
    }
  }

  @Test
  void theDeathOfAReferentIsAChange() {
    Client world = world("components: {target: entity, squad: list<entity>}");
    long prey = world.spawn("[{key: a}, {components: {target: a, squad: [a]}}]");
    try (EventStream stream = world.stream("with=target,squad").started()) {
      world.delete("/entities/a");
      stream
          .only()
          .is(
              "change",
              "{components: {target: null, squad: []}, old: {target: %s, squad: [%<s]}}",
              prey);
    }
  }

  @Test
  void aChangedTypeResetsAndANewOrUnusedOneDoesNot() {
    Client world = world("components: {other: {a: int}}");
    try (EventStream stream = world.stream("with=health&initial").started();
        EventStream bare = world.stream("with=health").started()) {
      world.send("PUT", "/components/health", "{now: int}").expect(201);
      world.send("PUT", "/components/other", "{a: int, b: int}").expect(200);
      world.spawn("{components: {health: {now: 3}}}");
      stream.only().is("add", "{components: {health: {now: 3}}}");
      bare.only().is("add", "{components: {health: {now: 3}}}");
      world.send("PUT", "/components/health", "{now: int, max: int}").expect(200);
      stream.next().is("reset", "{reason: definition}");
      stream.only().is("add", "{components: {health: {now: 3, max: 0}}}");
      bare.only().is("reset", "{reason: definition}");
    }
  }

  @Test
  void aChangedOrDeletedGroupResets() {
    Client world =
        world(
            "groups: {units: {with: [hp]}}, entities: [{key: a, components: {hp: 1, frozen: {}}}]");
    try (EventStream stream = world.stream("group=units&initial")) {
      assertThat(stream.batch()).map(Received::name).containsExactly("reset", "add");
      world.send("PUT", "/groups/units", "{with: [hp], without: [frozen]}").expect(200);
      stream.only().is("reset", "{reason: definition}");
      world.patch("a", "{frozen: null}");
      stream.only().is("add", "{key: a}");
      world.delete("/groups/units");
      assertThat(stream.only().data().text("warnings/0")).contains("was deleted");
    }
  }

  @Test
  void noValueCanBreakTheFramingOrLoseADigit() {
    Client world = world("components: {big: int, real: float}");
    String note = "one\r\n\r\nevent: remove\rdata: {}\n\n\u2028🚀\0";
    Map<String, Object> values = Map.of("note", note, "big", (1L << 53) + 1, "real", "-Infinity");
    try (EventStream stream = world.stream("").started()) {
      world.spawn(Json.toText(Map.of("components", values)));
      assertThat(stream.only().data().at("components").value()).isEqualTo(values);
    }
  }

  @Test
  void anIdleStreamGetsCommentsAndStaysOpen() {
    Client world = world("");
    try (EventStream stream = world.stream("").started()) {
      assertThat(Stream.generate(stream::line).limit(6))
          .containsExactly(": keep-alive", "", ": keep-alive", "", ": keep-alive", "");
      long id = world.spawn("{}");
      stream.only().is("add", "{id: %s}", id);
    }
  }

  @Test
  void deletingTheWorldEndsAStreamAfterItsLastEvents() {
    Client world = world("");
    try (EventStream stream = world.stream("").started()) {
      world.spawn("{count: 3}");
      world.delete("");
      assertThat(stream.batch()).hasSize(3);
      stream.next().is("closed", "{reason: deleted}");
      assertThat(stream.next()).isNull();
    }
  }

  @Test
  void aClientThatVanishesDuringAWriteHarmsNoLaterRequest() {
    Client world =
        world(
            "tickRate: 1000, modules: [motion], entities: [{components: {position: [0, 0], velocity: [1, 0]}}]");
    world.post("/resume");
    for (int i = 0; i < 500; i++) {
      try (EventStream stream = world.stream("with=position")) {
        stream.started();
      }
    }
    eventually(() -> api.get("/actuator/worlds").at("worlds/0").has("{streams: 0}"));
  }

  @Test
  void aReaderThatFallsOutOfTheBufferIsResetAndDelaysNobody() {
    Client world =
        world(
            "dt: 1, modules: [motion], entities: [{count: 1000, components: {position: [0, 0], velocity: [1, 0]}}]");
    try (EventStream stalled = world.stream("with=position&initial");
        EventStream healthy = world.stream("with=ping").started()) {
      Mirror mirror = new Mirror();
      stalled.batch().forEach(mirror::apply);
      world.post("/step?ticks=200").has("{tick: 200}");
      long last = world.spawn("{components: {ping: {}, position: [0, 0]}}");
      healthy.only().is("add", "{id: %s}", last);
      Received event = stalled.next();
      while (!event.name().equals("reset")) {
        mirror.apply(event);
        event = stalled.next();
      }
      event.is("reset", "{reason: overflow}");
      mirror.apply(event);
      mirror.followUntil(stalled, last);
      assertThat(mirror.entities())
          .isEqualTo(Mirror.of(world.get("/entities?select=position&limit=2000")));
    }
  }
}
