package dev.orrery.spec.internal.model;

import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static dev.orrery.ecs.WorldException.Kind.LIMIT;
import static dev.orrery.spec.internal.model.Specs.node;
import static dev.orrery.spec.internal.model.Specs.refusal;
import static dev.orrery.spec.internal.model.Specs.spawn;
import static dev.orrery.spec.internal.model.Specs.upsert;
import static dev.orrery.spec.internal.model.Specs.world;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.graph.Graph;
import dev.orrery.hierarchy.Hierarchy;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PrefabCatalogTest {
  private final Simulation simulation =
      world(
          """
          components: {aims: entity}
          prefabs:
            heavy: {prefab: tank, components: {hp: {max: 20}, light: null}}
            tank:
              key: hull
              components: {hp: {now: 9, max: 9}, light: {}, aims: base}
              children: [{components: {aims: gun}}, {key: gun, components: {aims: hull}}]
          entities: [{key: base}, {key: gun}]
          """);
  private final World world = simulation.world();
  private final Hierarchy tree = Hierarchy.of(world);

  private boolean define(String name, String yaml) {
    return world.atomically(() -> simulation.prefabs().define(name, EntitySpec.parse(node(yaml))));
  }

  @Test
  void layersMergeFieldByFieldAndNullRemoves() {
    Entity tank = spawn(simulation, "{prefab: heavy, components: {hp: {now: 1}}}").get(0);
    assertThat(world.get(tank, "hp")).isEqualTo(Map.of("now", 1.0, "max", 20.0));
    assertThat(world.contains(tank, "light")).isFalse();
  }

  @Test
  void labelsPointInsideEachInstanceAndAreNotKept() {
    List<Entity> tanks = spawn(simulation, "{prefab: heavy, count: 2}");
    assertThat(tanks)
        .hasSize(2)
        .allSatisfy(
            tank -> {
              List<Entity> parts = tree.children(tank);
              assertThat(world.get(parts.get(0), "aims")).isEqualTo(parts.get(1));
              assertThat(world.get(parts.get(1), "aims")).isEqualTo(tank);
              assertThat(world.keyOf(parts.get(1))).isNull();
            });
  }

  @Test
  void anOutsideKeyIsResolvedAtEachSpawn() {
    world.despawn(world.entity("base"));
    assertThat(refusal(INVALID, "prefab", () -> spawn(simulation, "{prefab: tank}")))
        .contains("'tank'", "base");
    List<Entity> ids = spawn(simulation, "[{prefab: tank}, {key: base}]");
    assertThat(world.get(ids.get(0), "aims")).isEqualTo(ids.get(1));
  }

  @Test
  void aPrefabMayHoldARelationBetweenItsMembers() {
    define(
        "pair",
        "{key: a, children: [{key: b}], linked: [{components: {relation: {graph: g, start: a, end: b}}}]}");
    Entity root = spawn(simulation, "{prefab: pair}").get(0);
    assertThat(Graph.of(world, "g").find(root, tree.children(root).get(0)))
        .isEqualTo(tree.linked(root).get(0));
  }

  @Test
  void replacingOneLeavesItsInstancesAlone() {
    Entity old = spawn(simulation, "{prefab: heavy}").get(0);
    assertThat(define("tank", "{}")).isFalse();
    assertThat(tree.children(spawn(simulation, "{prefab: heavy}").get(0))).isEmpty();
    assertThat(tree.children(old)).hasSize(2);
  }

  @Test
  void aRefusedPrefabLeavesNoTrace() {
    refusal(CONFLICT, "", () -> define("tank", "{prefab: heavy}"));
    refusal(INVALID, "children/0/prefab", () -> define("a", "{children: [{prefab: tnak}]}"));
    refusal(
        INVALID,
        "children/0/components/hp",
        () -> define("a", "{components: {mana: 1}, children: [{components: {hp: lots}}]}"));
    refusal(INVALID, "", () -> define("no name", "{components: {mana: 1}}"));
    refusal(CONFLICT, "children/1/key", () -> define("a", "{children: [{key: x}, {key: x}]}"));
    assertThat(simulation.prefabs().catalog().all()).containsOnlyKeys("heavy", "tank");
    assertThat(simulation.context().components()).doesNotContainKey("mana");
    assertThat(tree.children(spawn(simulation, "{prefab: heavy}").get(0))).hasSize(2);
  }

  @Test
  void whatAPrefabUsesCannotBeDeleted() {
    refusal(CONFLICT, "", () -> simulation.prefabs().delete("tank"));
    refusal(CONFLICT, "", () -> simulation.deleteComponent("HP"));
  }

  @Test
  void prefabsThatDoubleAreMeasuredWithoutBeingExpanded() {
    define("p0", "{}");
    for (int i = 1; i <= 60; i++) {
      define("p" + i, "{linked: [{prefab: p%d}, {prefab: p%<d}]}".formatted(i - 1));
    }
    refusal(LIMIT, "", () -> spawn(simulation, "{prefab: p60}"));
    assertThat(refusal(LIMIT, "", () -> upsert(simulation, "{key: a, prefab: p60}")))
        .endsWith("this one has 2.");
    assertThat(world.family(spawn(simulation, "{prefab: p3}").get(0))).hasSize(15);
  }
}
