package dev.orrery.service.internal.players;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.JoinResult;
import dev.orrery.service.Orrery;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Received;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlayersTest extends ServiceTest {
  private static String game(String keys) {
    return """
        components: {player: {name: string, score: int}}, prefabs: {p: {components: {player: {score: 5}}}},
        rules: [{name: win, args: {}, with: [player], do: [{increase: {player.score: 1}},
          {emit: {event: won, to: all, data: {name: player.name}}}, {emit: {event: lost, to: "entities(player).filter(o, o != self)"}}]}],
        players: {prefab: p, name: player.name, calls: [win], sees: {all: {with: [player], show: {score: player.score}}}, %s}
        """
        .formatted(keys);
  }

  @Test
  void theSameNameGetsTheSameEntityUntilItLeaves() {
    Client world = world(game("max: 2"));
    Client ann = world.join("Ann");
    world.join("Bo");
    assertThat(world.send("POST", "/players", "{name: Cy}").problem(409).text("detail"))
        .contains("full");
    ann.post("/play/win");
    Client again = world.join("Ann");
    again.post("/play/win");
    world.components(1).is("{player: {name: Ann, score: 7}}");
    ann.delete("/play");
    again.send("POST", "/play/win").problem(401);
    world.send("POST", "/players", "{name: Ann}").expect(201).has("{entity: 3}");
    world.send("POST", "/players", "{name: ''}").problem(422);
  }

  @Test
  void whereAnyoneMayJoinOnlyTheTicketRejoins() {
    Client world = world(game("join: anyone"));
    Client ann = world.join("Ann");
    world.send("POST", "/players", "{name: Ann}").expect(201).has("{entity: 2}");
    ann.send("POST", "/players").expect(201).is("{entity: 1, ticket: %s}", ann.token());
    world.delete("/entities/1");
    ann.send("POST", "/players").problem(401);
    ann.send("POST", "/players", "{name: Ann}").expect(201).has("{entity: 3}");
  }

  @Test
  void aStreamHasADeltaForEachTickAndTheEventsForItsPlayer() {
    Client world = world(game(""));
    Client ann = world.join("Ann");
    Client bo = world.join("Bo");
    try (EventStream stream = ann.play("Accept-Encoding: br, gzip")) {
      assertThat(stream.isCompressed()).isTrue();
      stream.next().is("reset", "{entity: 1}");
      stream.next().is("delta", "{ids: [1, 2], columns: {score: [5, 5]}}");
      bo.post("/play/win").at("emitted").is("[{tick: 0, event: won, data: {name: Bo}}]");
      stream.next().is("emit", "{event: won}");
      stream.next().is("emit", "{event: lost}");
      stream.next().is("delta", "{ids: [2], columns: {score: [6]}, gone: []}");
      bo.delete("/play");
      stream.next().is("delta", "{ids: [], gone: [2]}");
      world
          .send("PUT", "/rules/grow", "{with: [player], do: [{increase: {player.score: 1}}]}")
          .expect(201);
      world.post("/step?ticks=3");
      for (int tick = 1; tick <= 3; tick++) {
        stream.next().is("delta", "{tick: %s, columns: {score: [%s]}}", tick, 5 + tick);
      }
      world.delete("/entities/1");
      stream.next().is("closed", "{reason: left}");
      assertThat(stream.next()).isNull();
    }
  }

  @Test
  void aPlayerWithoutAStreamIsDespawnedAndOneWithAStreamStays() {
    Client world = world(game("leaveAfter: 2"));
    try (EventStream stream = world.join("Ann").play()) {
      stream.next().is("reset", "{entity: 1}");
      world.join("Bo");
      eventually(() -> world.get("/entities").at("entities").each("id").is("[1]"));
    }
    eventually(() -> world.get("").has("{entityCount: 0}"));
  }

  @Test
  void aTicketHoldsInNoCopyAndNoSuccessorOfItsWorld() {
    Client world = world(game(""));
    Client ann = world.join("Ann");
    ann.post("/play/win");
    world.join("Bo").delete("/play");
    world.post("/step?ticks=2");
    // A past tick is replayed from the journal.
    world.send("POST", "/fork", "{name: f, tick: 1}").expect(201);
    api.world("f").bearing(ann.token()).send("POST", "/play/win").problem(401);
    api.world("f").send("POST", "/players", "{name: Ann}").expect(201).has("{entity: 1}");
    api.world("f").get("/entities").at("entities").each("components/player/score").is("[6]");
    world.send("POST", "/restart").expect(201);
    world.send("POST", "/players", "{name: Cy}").expect(201).has("{entity: 1}");
    ann.send("POST", "/play/win").problem(401);
  }

  @Test
  void aTicketFromTheApplicationHoldsAfterARestart(@TempDir Path folder) {
    String[] stored = {"orrery.store.enabled=true", "orrery.store.directory=" + folder};
    JoinResult ann;
    try (TestServer first = new TestServer(stored)) {
      first.client().createWorld("w", game(""));
      ann = first.bean(Orrery.class).world("w").join("Ann");
    }
    try (TestServer second = new TestServer(stored)) {
      second.client().world("w").bearing(ann.ticket()).post("/play/win");
      second
          .client()
          .world("w")
          .components(ann.entity().id())
          .is("{player: {name: Ann, score: 6}}");
    }
  }

  @Test
  void callsAndStreamsAreLimitedForEachPlayer() {
    Client world = world(game("callsPerSecond: 0.001"));
    Client ann = world.join("Ann");
    assertThat(IntStream.range(0, 5).map(i -> ann.send("POST", "/play/win").status()))
        .containsExactly(200, 200, 200, 200, 429);
    world.join("Bo").post("/play/win");

    Client cy = api.createWorld("v", game("")).join("Cy");
    List<EventStream> streams = Stream.generate(cy::play).limit(5).toList();
    assertThat(Stream.generate(streams.get(0)::next).limit(3).map(Received::name))
        .containsExactly("reset", "delta", "closed");
    streams.forEach(EventStream::close);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          prefab: q                                   | /players/prefab
          calls: [tick]                               | /players/calls/0
          name: hp                                    | /players/name
          join: all                                   | /players/join
          sees: {v: {show: {}}}                       | /players/sees/v/with
          sees: {v: {with: hp, within: 1}}            | /players/sees/v/within
          sees: {v: {with: hp, show: {a: viewr.hp}}}  | /players/sees/v/show/a
          """)
  void aMistakeInTheSpecIsPlaced(String keys, String pointer) {
    api.send(
            "POST",
            "/api/worlds",
            "{name: w, components: {hp: int}, rules: [{name: tick, do: []}], players: {"
                + keys
                + "}}")
        .problem(422)
        .has("{pointer: %s}", pointer);
  }

  @Test
  void whatPlayersNeedCannotBeDeleted() {
    Client world = world(game(""));
    world.send("DELETE", "/rules/win").problem(409);
    world.send("DELETE", "/prefabs/p").problem(409);
    assertThat(
            api.createWorld("v", "")
                .send("POST", "/players", "{name: Ann}")
                .problem(409)
                .text("detail"))
        .contains("players");
  }

  @Test
  void aReaderThatFallsFarBehindItsEventsIsReset() {
    Client world = world(game(""));
    try (EventStream stream = world.join("Ann").play()) {
      String flood =
          "{do: [{emit: {event: e, to: all, data: {text: \"'%s'\"}}, each: {i: range(100)}}]}"
              .formatted("x".repeat(4000));
      for (int i = 0; i < 60; i++) {
        world.run(flood);
      }
      assertThat(
              Stream.generate(stream::next)
                  .filter(event -> event.name().equals("reset"))
                  .limit(2)
                  .map(event -> event.data().text("reason")))
          .containsExactly("start", "overflow");
    }
  }
}
