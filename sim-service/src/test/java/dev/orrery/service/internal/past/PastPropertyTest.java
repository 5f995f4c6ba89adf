package dev.orrery.service.internal.past;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.TestServer;
import dev.orrery.service.testing.Tree;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every read of the past equals what was read live, across restarts and changes of definitions. */
class PastPropertyTest {
  private static final String WORLD =
      """
      modules: [motion], space: {size: [4, 4], wrap: true}, layers: {heat: int},
      components: {hp: int, foe: entity, hurt: tag}, groups: {weak: {with: [hp], where: hp < 5}},
      entities: [{key: k0, components: {hp: 9, position: [0, 0], velocity: [1, 0]}}, {key: k1, components: {hp: 3}}],
      rules: [{name: fight, with: [hp], where: chance(0.05), do: [{set: {hp: "randomInt(0, 9)"}}]},
        {name: warm, cells: true, every: 7, do: [{set: {"heat[here]": "randomInt(0, 9)"}}]},
        {name: bleed, observe: [change], with: [hp], do: [{set: {hurt: hp < 5}}]}]
      """;
  private static final List<String> READS =
      List.of(
          "/checksum?",
          "/entities?includeInactive&",
          "/entities?format=csv&",
          "/entities/k1?",
          "/entities/k2/components/hp?",
          "/groups/weak?",
          "/tree?expanded=*&",
          "/entities/k0/children?",
          "/graphs?",
          "/graphs/g/relations?",
          "/layers/heat?",
          "/rules?",
          "/eval?expr=entities(hp).size()&");

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void thePastIsWhatWasLive(long seed, @TempDir Path folder) {
    Random dice = new Random(seed);
    TreeMap<Long, List<String>> live = new TreeMap<>();
    for (int life = 0; life < 3; life++) {
      try (TestServer server = new TestServer("orrery.store.directory=" + folder)) {
        Client world =
            life == 0
                ? server.client().createWorld("w", WORLD + ", seed: " + seed)
                : server.client().world("w");
        for (int round = 0; round < 25; round++) {
          assertThat(act(world, dice).status()).isIn(200, 201, 204, 404, 409, 422);
          if (dice.nextBoolean()) {
            live.put(world.get("").whole("tick"), readAll(world, ""));
            world.post("/step?ticks=" + (1 + dice.nextInt(dice.nextBoolean() ? 2 : 40)));
          }
        }
        act(world, dice);
        List<Long> ticks = new ArrayList<>(live.keySet());
        Collections.shuffle(ticks, dice);
        for (long tick : ticks.subList(0, life < 2 ? 5 : ticks.size())) {
          assertThat(readAll(world, "tick=" + tick)).as("tick %d", tick).isEqualTo(live.get(tick));
        }
        checkSeries(world, live);
        Stream.of("k0", "k1", "k2").forEach(key -> checkHistory(world, key, dice));
      }
    }
  }

  private static List<String> readAll(Client world, String query) {
    return READS.stream().map(read -> world.send("GET", read + query).text()).toList();
  }

  private static void checkSeries(Client world, Map<Long, List<String>> live) {
    Tree rows = world.get("/series?expr=entities(hp).size()").at("rows");
    live.forEach(
        (tick, reads) ->
            rows.at(tick.toString())
                .is("[%s, %s]", tick, Tree.parse(reads.get(reads.size() - 1)).whole("value")));
  }

  /** Its pages, from any tick on, add up to the present. */
  private static void checkHistory(Client world, String key, Random dice) {
    Map<Object, Object> state = null;
    for (Object from = (long) dice.nextInt(2) * dice.nextInt((int) world.get("").whole("tick"));
        from != null; ) {
      Response reply = world.send("GET", "/entities/" + key + "/history?limit=300&from=" + from);
      if (reply.status() == 404) {
        break;
      }
      Tree page = reply.expect(200);
      state = state == null ? new HashMap<>((Map<?, ?>) page.at("initial").value()) : state;
      assertThat(page.at("initial").value()).isEqualTo(state);
      for (Tree change : page.at("changes").elements()) {
        assertThat(change.text("by/kind")).isIn("rule", "system", "request");
        assertThat(state.get(change.text("component"))).isEqualTo(change.at("old").value());
        state.compute(change.text("component"), (name, old) -> change.at("value").value());
      }
      from = page.at("next").value();
    }
    Response now = world.send("GET", "/entities/" + key);
    Map<Object, Object> present =
        new HashMap<>(
            now.status() == 404 ? Map.of() : (Map<?, ?>) now.expect(200).at("components").value());
    present.values().removeIf(Objects::isNull);
    assertThat(state == null ? Map.of() : state).isEqualTo(present);
  }

  private static Response act(Client world, Random dice) {
    String a = "k" + dice.nextInt(4);
    String b = "k" + dice.nextInt(4);
    int n = dice.nextInt(9);
    return switch (dice.nextInt(9)) {
      case 0 -> world.send("DELETE", "/entities/" + a);
      case 1 -> world.send("PUT", "/graphs/g/relations/" + a + "/" + b);
      case 2 -> world.send("PUT", "/entities/" + a + "/children/" + b);
      case 3 ->
          world.send(
              "PUT",
              "/rules/heal",
              "{with: [hp], every: " + (n + 5) + ", do: [{increase: {hp: 1}}]}");
      case 4 -> world.send("PUT", "/groups/weak", "{with: [hp], where: hp < " + n + "}");
      case 5 ->
          world.send(
              "PATCH",
              "/entities",
              "[{key: %s, components: {hp: 0}}, {key: %s, components: {hp: 8}}]".formatted(a, b));
      default ->
          world.send(
              "POST",
              "/entities?upsert",
              "[{key: %s, components: {hp: %d, foe: %s, s: {f%2$d: 1}}}, {key: %3$s}]"
                  .formatted(a, n, b));
    };
  }
}
