package dev.orrery.service.internal.players;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Received;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.Tree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A client's maps equal the views' queries, through moves, despawns, slow reading and reconnects.
 */
class ViewPropertyTest extends ServiceTest {
  /** The view {@code clock} comes last and always changes, so its delta ends each state. */
  private static final String GAME =
      """
      space: {size: [30, 30], wrap: true}, resources: {edits: {type: int, value: 0}, padding: ''},
      components: {position: vec2, hero: tag, ghost: tag, hp: int, owner: entity},
      prefabs: {hero: {components: {position: [1, 1], hero: {}}},
        thing: {set: {position: "vec2(random(0, 30), random(0, 30))", hp: "randomInt(0, 5)"}}},
      entities: [{prefab: thing, count: 60}],
      rules: [
        {name: move, with: [position], where: chance(0.4), do: [{set: {position: "confine(position + vec2(random(-3, 3), random(-3, 3)))"}}]},
        {name: live, with: [hp], do: [{if: chance(0.1), set: {hp: "randomInt(0, 5)"}}, {if: chance(0.05), set: {ghost: '!ghost'}},
          {if: chance(0.1), set: {owner: "entities(position).filter(o, o.hero || chance(0.02)).last()"}},
          {if: chance(0.03), do: [{despawn: self}, {spawn: {prefab: thing}}]}]}],
      players: {prefab: hero, sees: {
        around: {with: [position], without: [ghost], within: 9, where: self != viewer && hp != 2, show: {v: round(position.x)}},
        mine: {with: [hp], where: owner == viewer, show: {v: hp}},
        strong: {with: [hp], where: hp > 3, show: {v: has(owner)}},
        clock: {with: [hero], where: self == viewer, show: {v: tick + res.edits, padding: "res.padding + string(tick)"}}}}
      """;

  private final Map<Long, Map<String, Map<Object, Object>>> truths = new HashMap<>();
  private final Map<String, Map<Object, Object>> maps = new HashMap<>();
  private long now;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aClientsMapsEqualTheQueries(long seed) {
    Random dice = new Random(seed);
    Client world = world(GAME + ", seed: " + seed);
    Client player = world.join("Ann");
    noteTruth(world);
    for (int connection = 0; connection < 3; connection++) {
      try (EventStream stream =
          dice.nextBoolean() ? player.play() : player.play("Accept-Encoding: gzip")) {
        for (int round = 0; round < 12; round++) {
          advance(world, dice);
          if (dice.nextBoolean()) {
            catchUp(stream);
          }
        }
        catchUp(stream);
      }
      advance(world, dice);
    }
    assertThat(Stream.of("around", "mine", "strong"))
        .allMatch(view -> truths.values().stream().anyMatch(truth -> !truth.get(view).isEmpty()));
  }

  @Test
  void aReaderThatHasStalledGetsWhatItMissedAsOneDelta() {
    Random dice = new Random(4);
    Client world = world(GAME);
    world.send("PUT", "/resources/padding", "x".repeat(400_000)).expect(200);
    Client player = world.join("Ann");
    noteTruth(world);
    try (EventStream stream = player.play()) {
      for (int round = 0; round < 80; round++) {
        advance(world, dice);
      }
      assertThat(catchUp(stream)).isLessThan(60);
    }
  }

  private void advance(Client world, Random dice) {
    if (dice.nextInt(4) > 0) {
      world.post("/step");
    } else {
      world.run(
          "{do: [{increase: {res.edits: 1}}, {despawn: entities(hp).first()}, {spawn: {prefab: thing}}]}");
    }
    now++;
    noteTruth(world);
  }

  private void noteTruth(Client world) {
    String hero = "entities(hero).first()";
    truths.put(
        now,
        Map.of(
            "around",
                query(
                    world,
                    "with=position&without=ghost",
                    "!hero && hp != 2 && distance(position, " + hero + ".position) <= 9",
                    "round(position.x)"),
            "mine", query(world, "with=hp", "owner == " + hero, "hp"),
            "strong", query(world, "with=hp", "hp > 3", "has(owner)")));
  }

  private static Map<Object, Object> query(
      Client world, String filter, String where, String value) {
    return world
        .get(
            "/entities?limit=1000&"
                + filter
                + "&where="
                + Client.encode(where)
                + "&column=v:"
                + Client.encode(value))
        .at("entities")
        .elements()
        .stream()
        .collect(
            Collectors.toMap(
                entity -> entity.at("id").value(), entity -> entity.at("columns/v").value()));
  }

  /** Reads up to the present, checks each state on the way, and tells how many there were. */
  private int catchUp(EventStream stream) {
    int states = 0;
    while (!maps.containsKey("clock") || !maps.get("clock").containsValue(now)) {
      Received event = stream.next();
      if (event.name().equals("reset")) {
        ((Map<?, ?>) event.data().at("views").value())
            .keySet()
            .forEach(view -> maps.put((String) view, new HashMap<>()));
        continue;
      }
      Map<Object, Object> view = maps.get(event.data().text("view"));
      event
          .data()
          .at("gone")
          .elements()
          .forEach(id -> assertThat(view.remove(id.value())).isNotNull());
      List<Tree> ids = event.data().at("ids").elements();
      for (int row = 0; row < ids.size(); row++) {
        Object value = event.data().at("columns/v/" + row).value();
        assertThat(view.put(ids.get(row).value(), value))
            .as("only what has changed is sent")
            .isNotEqualTo(value);
      }
      if (event.data().text("view").equals("clock")) {
        assertThat(maps).containsAllEntriesOf(truths.get(event.data().whole("columns/v/0")));
        states++;
      }
    }
    return states;
  }
}
