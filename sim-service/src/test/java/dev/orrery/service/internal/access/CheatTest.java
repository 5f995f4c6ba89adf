package dev.orrery.service.internal.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.TestServer;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/**
 * A player who tries everything. Its routes are those of {@link TokensTest}, which has a row for
 * each.
 */
@ExtendWith(OutputCaptureExtension.class)
class CheatTest {
  private static final String WRITE = "writing-1b6e0d4f9a7c3852";
  private static final String GAME =
      """
      components: {position: vec2, card: string, owner: entity, hp: int},
      prefabs: {ship: {components: {position: [0, 0], hp: 9}}},
      entities: [{key: classified, components: {position: [99, 0], card: classified, hp: 1}}],
      rules: [
        {name: steer, args: {to: vec2}, with: [position], do: [{set: {position: args.to}}]},
        {name: poke, args: {n: int, targets: list<entity>}, with: [position], do: [{emit: {event: classified, to: args.targets}}]},
        {name: classified, args: {}, with: [hp], do: [{set: {hp: 99}}]}],
      players: {prefab: ship, calls: [steer, poke], callsPerSecond: 1000, sees: {
        around: {with: [position], within: 5, show: {x: position.x}},
        hand: {with: [card], where: owner == viewer, show: {face: card}}}}
      """;

  @AutoClose
  private static final TestServer SERVER = new TestServer("orrery.access.write-tokens=" + WRITE);

  private final Client host = SERVER.client().bearing(WRITE);
  private Client world;
  private Client cheat;

  @BeforeEach
  void join() {
    world = host.createWorld("w", GAME);
    host.createWorld("classified", GAME);
    cheat = world.join("cheat");
  }

  @AfterEach
  void leave(CapturedOutput log) {
    host.delete("/api/worlds/w");
    host.delete("/api/worlds/classified");
    assertThat(log.getAll()).doesNotContain(cheat.token());
  }

  @Test
  void aTicketOpensNoOtherRouteAndNoOtherWorld() {
    assertThat(SERVER.routes())
        .isSubsetOf(
            TokensTest.rows().stream().map(row -> row.method() + " " + row.path()).toList());
    String before = world.get("/checksum").text("checksum");
    for (TokensTest.Row row : TokensTest.rows()) {
      boolean own = row.needs().equals("play") || row.path().endsWith("/players");
      for (String name :
          row.needs().equals("none")
              ? List.<String>of()
              : own ? List.of("classified", "absent") : List.of("w")) {
        String path =
            row.path()
                .replace("{world}", name)
                .replace("{entity}", "1")
                .replace("{rule}", "steer")
                .replaceAll("\\{\\w+}", "hp");
        for (Response reply :
            List.of(
                SERVER.client().bearing(cheat.token()).send(row.method(), path),
                SERVER.client().send(row.method(), path + "?ticket=" + cheat.token()))) {
          assertThat(reply.status()).as("%s %s", row.method(), path).isEqualTo(401);
          assertThat(reply.text()).doesNotContain("classified", cheat.token());
        }
      }
    }
    cheat.send("POST", "/players", "{name: other}").expect(201).has("{entity: 2}");
    world.get("/checksum").has("{checksum: '%s'}", before);
  }

  @Test
  void refusalsAreTheSameWhateverIsHidden() {
    assertThat(cheat.send("POST", "/play/classified").problem(403))
        .isEqualTo(cheat.send("POST", "/play/absent").problem(403));
    cheat.send("POST", "/play/steer?self=1", "{to: [1, 1]}").problem(400);
    assertThat(cheat.send("POST", "/play/poke", "{n: x, targets: [1]}").problem(422))
        .isEqualTo(cheat.send("POST", "/play/poke", "{n: x, targets: [77]}").problem(422));
    assertThat(cheat.send("POST", "/play/poke", "{n: 1, targets: [classified]}").problem(422))
        .isEqualTo(cheat.send("POST", "/play/poke", "{n: 1, targets: [classifie]}").problem(422));
    for (int id : new int[] {1, 77, -1}) {
      cheat
          .send("POST", "/play/poke", "{n: 1, targets: [" + id + "]}")
          .expect(200)
          .is("{tick: 0, emitted: []}");
    }
    for (String number : List.of(".nan", "'Infinity'", "1e999")) {
      assertThat(cheat.send("POST", "/play/steer", "{to: [" + number + ", 0]}").status())
          .isIn(400, 422);
    }
    cheat.send("POST", "/play/steer", "{to: [1, 1]}" + " ".repeat(9000)).problem(413);
    assertThat(
            cheat
                .send("POST", "/play/steer", "{to: [&a " + "x".repeat(4000) + ", *a, *a]}")
                .problem(422)
                .text("type"))
        .endsWith("past-limit");
    world.components(2).is("{position: {x: 0, y: 0}, hp: 9}");
  }

  @Test
  void theStreamShowsOnlyTheViewsAndWhatIsSentToThePlayer() {
    Client other = world.join("other");
    try (EventStream stream = cheat.play()) {
      stream
          .next()
          .data()
          .is("{tick: 0, reason: start, entity: 2, views: {around: [x], hand: [face]}}");
      stream
          .next()
          .data()
          .is("{tick: 0, view: around, ids: [2, 3], columns: {x: [0, 0]}, gone: []}");
      world.spawn("{components: {card: classified, owner: 3}}");
      world.run("{do: [{emit: {event: classified}}]}");
      other.send("POST", "/play/poke", "{n: 1, targets: [3]}").expect(200);
      world.spawn("{components: {card: ace, owner: 2}}");
      stream.next().data().is("{tick: 0, view: hand, ids: [5], columns: {face: [ace]}, gone: []}");
    }
    assertThat(world.send("GET", "/snapshot").text()).doesNotContain(cheat.token());
  }
}
