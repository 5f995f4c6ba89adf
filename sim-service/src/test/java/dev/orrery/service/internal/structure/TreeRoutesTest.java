package dev.orrery.service.internal.structure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.Tree;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TreeRoutesTest extends ServiceTest {
  private static final String TREE =
      "entities: [{key: r, children: [{key: a, children: [{key: c, components: {name: T, enemy: {}}}]}, {key: b, components: {name: T, enemy: {}}}], linked: [{key: l}]}, {key: x}]";

  private static long id(Client world, String key) {
    return world.get("/entities/" + key).whole("id");
  }

  @Test
  void aTreeIsShownAndSearched() {
    Client world = world(TREE);
    world
        .get("/entities/c/hierarchy")
        .has(
            "{parent: %s, ancestors: [%<s, %s], root: %<s, children: [], depth: 2, active: true}",
            id(world, "a"), id(world, "r"));
    world.keys("/entities/r/children?recursive").is("[a, c, b]");
    world.keys("/entities/r/children?name=T").is("[b]");
    world.keys("/entities/r/children?recursive&with=enemy").is("[c, b]");
    world.get("/tree?expanded=r").at("rows").each("hasChildren").is("[true, true, false]");
    world.get("/tree?expanded=a").at("rows").each("key").is("[r]");
    world
        .get("/tree?expanded=*&offset=1&limit=2")
        .has("{total: 4}")
        .at("rows")
        .each("depth")
        .is("[1, 2]");
  }

  @Test
  void childrenAreInsertedMovedAndDetached() {
    Client world = world(TREE);
    world.send("PUT", "/entities/r/children/x?index=1").expect(200);
    world.patch("a", "{parent: r}");
    world.keys("/entities/r/children").is("[a, x, b]");
    world.send("PUT", "/entities/r/children/a?index=99").expect(200);
    world.delete("/entities/r/children/b");
    world.send("DELETE", "/entities/r/children/b").problem(404);
    world.keys("/entities/r/children").is("[x, a]");
    world.delete("/entities/r/children");
    world.keys("/entities?with=parent").is("[c]");
  }

  @Test
  void cyclesAndDepthsPast32ChangeNothing() {
    Client world =
        world(
            "entities: [{key: n0}"
                + IntStream.rangeClosed(1, 32)
                    .mapToObj(i -> ", {key: n%d, components: {parent: n%d}}".formatted(i, i - 1))
                    .collect(Collectors.joining())
                + ", {key: x}]");
    for (String wrong : List.of("parent: n2", "linkedTo: n2", "parent: x")) {
      world.send("PATCH", "/entities/n0", "{components: {marker: 1, " + wrong + "}}").problem(409);
    }
    world.send("POST", "/entities", "{components: {parent: n32}}").problem(409);
    world
        .send(
            "POST",
            "/entities",
            "[{key: p, components: {parent: q}}, {key: q, components: {parent: p}}]")
        .problem(409);
    world.components("n0").is("{}");
    world.get("").has("{entityCount: 34}");
  }

  @Test
  void aDespawnTakesTheFamilyUnlessChildrenAreKept() {
    Client world = world(TREE);
    world.delete("/entities/a?keepChildren=true");
    try (EventStream stream = world.stream("observe=remove").started()) {
      world.delete("/entities/r");
      assertThat(stream.batch())
          .map(event -> event.data().text("key"))
          .containsExactly("r", "b", "l");
    }
    world.keys("/entities").is("[c, x]");
  }

  @Test
  void disablingIsInheritedAndRemembered() {
    Client world = world(TREE);
    try (EventStream stream = world.stream("with=enemy").started()) {
      world.patch("c", "{disabled: {}}");
      stream.only().is("remove", "{key: c, despawned: false}");
    }
    world.patch("r", "{disabled: {}}");
    world.keys("/entities").is("[x]");
    world.keys("/entities?with=disabled").is("[r, c]");
    world.get("/entities?includeInactive").has("{total: 6}");
    world.patch("r", "{disabled: null}");
    world.keys("/entities").is("[r, a, b, l, x]");
    world.send("PATCH", "/entities/x", "{components: {inactive: {}}}").problem(422);
  }

  @Test
  void worldTransformsFollowEveryWrite() {
    Client world =
        world(
            "entities: [{key: p, components: {transform: {position: [10, 0, 0]}}, children: [{children: [{key: c, components: {transform: {position: [1, 0, 0]}}}]}]}]");
    world.components("c").at("worldTransform/position").is("{x: 11, y: 0, z: 0}");
    world.patch("p", "{transform: {rotation: [0, 0, 90], scale: [2, 2, 2]}}");
    world.components("c").at("worldTransform/position").is("{x: 10, y: 2, z: 0}");
    world
        .patch("c", "{parent: null}")
        .at("components/worldTransform/position")
        .is("{x: 1, y: 0, z: 0}");
  }

  @Test
  void theFirstEventOfAnInstanceOrACopyPointsInsideIt() {
    Client world =
        world(
            "components: {aims: entity}, prefabs: {tank: {children: [{components: {aims: gun}}, {key: gun}]}}");
    world.get("").has("{entityCount: 0}");
    try (EventStream stream = world.stream("with=aims").started()) {
      for (String spec : List.of("{prefab: tank, key: one}", "{copy: one}")) {
        Tree parts = world.get("/entities/" + world.spawn(spec) + "/hierarchy").at("children");
        stream
            .only()
            .is("add", "{id: %s, components: {aims: %s}}", parts.whole("0"), parts.whole("1"));
      }
    }
    api.send(
            "POST",
            "/api/worlds",
            "{name: v, prefabs: {a: {prefab: b}, b: {children: [{prefab: a}]}}}")
        .problem(409)
        .has("{pointer: /prefabs/a}");
  }
}
