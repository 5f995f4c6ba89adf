package dev.orrery.service.internal.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Mirror;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceTest;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** After each random request, refused ones included, every mirror equals its query. */
class MirrorPropertyTest extends ServiceTest {
  private static final List<String> FILTERS =
      List.of(
          "",
          "without=hidden&select=mark,position,target,squad",
          "includeInactive&select=mark,stats,parent,inactive,worldTransform,relation",
          "with=mark,stats&select=mark,stats",
          "group=some&select=mark,target",
          "select=mark&where=" + Client.encode("!has(position) || position.x < 3"),
          "with=mark&select=mark&where=" + Client.encode("!hidden"),
          "select=mark&where=" + Client.encode("!has(target)"),
          "select=mark,squad&where=" + Client.encode("coalesce(squad.size(), 0) != 2"),
          "includeInactive&select=mark&where=" + Client.encode("!inactive && !has(parent)"),
          "group=some&select=mark,stats&where="
              + Client.encode("self.id == 1 || has(target) || hidden"));

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aMirrorEqualsTheQuery(long seed) {
    Random dice = new Random(seed);
    Client world =
        world(
            "dt: 1, modules: [motion], components: {hidden: tag, target: entity, squad: list<entity>}, groups: {some: {with: [mark, stats]}}");
    long marker = world.spawn("{components: {mark: 0, stats: {f0: 0}}}");
    List<EventStream> streams =
        FILTERS.stream().map(filter -> world.stream("initial&" + filter)).toList();
    List<Mirror> mirrors = Stream.generate(Mirror::new).limit(FILTERS.size()).toList();
    try {
      for (int round = 1; round <= 40; round++) {
        for (int i = 0; i < 3; i++) {
          assertThat(act(world, dice).status()).isIn(200, 201, 204, 404, 409, 422);
        }
        // Every stream shows this write, and so tells when it has caught up.
        world.patch(marker, "{mark: " + round + "}");
        for (int i = 0; i < FILTERS.size(); i++) {
          Mirror mirror = mirrors.get(i);
          do {
            streams.get(i).batch().forEach(mirror::apply);
          } while (mirror.entities().get(marker).whole("mark") != round);
          assertThat(mirror.entities())
              .as("round %d of %s", round, FILTERS.get(i))
              .isEqualTo(Mirror.of(world.get("/entities?limit=1000&" + FILTERS.get(i))));
        }
      }
      assertThat(mirrors.get(2).entities()).hasSizeGreaterThan(3);
    } finally {
      streams.forEach(EventStream::close);
    }
  }

  private static String pick(Random dice, String... choices) {
    return choices[dice.nextInt(choices.length)];
  }

  private static Response act(Client world, Random dice) {
    String a = "k" + dice.nextInt(6);
    String b = "k" + dice.nextInt(6);
    String components =
        pick(
            dice,
            "hidden: {}",
            "hidden: null",
            "disabled: {}",
            "disabled: null",
            "parent: " + b,
            "parent: null",
            "linkedTo: " + b,
            "target: " + b,
            "squad: [" + a + ", " + b + "]",
            "position: [0, 0], velocity: [1, 2]",
            "position: null",
            "transform: {position: [" + dice.nextInt(9) + ", 1, 0]}",
            "mark: 0, stats: {f" + dice.nextInt(6) + ": 1}");
    return switch (dice.nextInt(13)) {
      case 0 -> world.send("DELETE", "/entities/" + a + pick(dice, "", "?keepChildren"));
      case 1 -> world.send("POST", "/step?ticks=2");
      case 2 ->
          world.send(pick(dice, "PUT", "PUT", "DELETE"), "/graphs/g/relations/" + a + "/" + b);
      case 3 -> world.send("POST", "/entities", "{copy: " + a + "}");
      case 4 ->
          world.send(
              "PUT",
              "/groups/some",
              pick(
                  dice,
                  "{with: [mark, stats]}",
                  "{without: [position]}",
                  "{where: '!hidden'}",
                  "{where: target == null}"));
      case 5 ->
          world.send(
              "POST",
              "/entities?upsert",
              "[{key: %s, components: {%s}}, {components: {target: none}}]"
                  .formatted(a, components));
      case 6 ->
          world.send("POST", "/run", "{with: [target], do: [{set: {target.hidden: '!hidden'}}]}");
      default ->
          world.send(
              "POST",
              "/entities?upsert",
              "[{key: %s, components: {%s}}, {key: %s}]".formatted(a, components, b));
    };
  }
}
