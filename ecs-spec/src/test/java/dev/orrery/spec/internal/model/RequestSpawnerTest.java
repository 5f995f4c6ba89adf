package dev.orrery.spec.internal.model;

import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static dev.orrery.ecs.WorldException.Kind.LIMIT;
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
import org.junit.jupiter.api.Test;

class RequestSpawnerTest {
  private final Simulation simulation =
      world("components: {target: entity, squad: list<entity>, hp: int}");
  private final World world = simulation.world();
  private final Hierarchy tree = Hierarchy.of(world);

  private Object get(String key, String component) {
    return world.get(world.entity(key), component);
  }

  @Test
  void idsGoCopyByCopyInPreOrderWithChildrenBeforeLinkedMembers() {
    spawn(
        simulation,
        "{count: 2, components: {name: r}, linked: [{components: {name: l}}], children: [{components: {name: a}, children: [{components: {name: b}}]}, {components: {name: c}}]}");
    assertThat(world.group().page(0, 99))
        .map(tree::name)
        .containsExactly("r", "a", "b", "c", "l", "r", "a", "b", "c", "l");
  }

  @Test
  void aKeyMayComeLaterWithoutChangingTheOrderOfIds() {
    List<Entity> ids =
        spawn(simulation, "[{key: a, components: {target: c, squad: [a, b]}}, {key: b}, {key: c}]");
    assertThat(ids).map(Entity::id).isSorted();
    assertThat(get("a", "target")).isEqualTo(ids.get(2));
    assertThat(get("a", "squad")).isEqualTo(ids.subList(0, 2));
  }

  @Test
  void aRelationMayComeBeforeItsEnds() {
    List<Entity> ids =
        spawn(
            simulation,
            "[{components: {relation: {graph: g, start: a, end: b}}}, {key: a}, {key: b}]");
    assertThat(Graph.of(world, "g").find(ids.get(1), ids.get(2))).isEqualTo(ids.get(0));
  }

  @Test
  void aCopyIsCompleteThoughAnotherEntityWaitsForALaterKey() {
    spawn(
        simulation,
        "[{key: x, components: {target: z}}, {key: a, components: {name: z}, children: [{}]}, {key: b, copy: a}, {key: z}]");
    assertThat(get("b", "name")).isEqualTo("z");
    assertThat(tree.children(world.entity("b"))).hasSize(1);
    assertThat(get("x", "target")).isEqualTo(world.entity("z"));
  }

  @Test
  void aCopyTakesMembersThatJoinedItsOriginalEarlierInTheRequest() {
    spawn(simulation, "{key: a}");
    spawn(
        simulation,
        "[{components: {target: z}}, {components: {parent: a}}, {key: b, copy: a}, {key: z}]");
    assertThat(tree.children(world.entity("b"))).hasSize(1);
  }

  @Test
  void anOriginalThatWaitsCanBeCopiedOnceItsTargetIsThere() {
    assertThat(
            refusal(
                INVALID,
                "1/copy",
                () ->
                    spawn(simulation, "[{key: a, components: {target: z}}, {copy: a}, {key: z}]")))
        .contains("comes later");
    spawn(
        simulation,
        "[{key: a, components: {target: z}}, {key: o}, {copy: o}, {key: z}, {key: b, copy: a}]");
    assertThat(get("b", "target")).isEqualTo(world.entity("z"));
  }

  @Test
  void upsertsApplyInTheOrderSentEvenWhileOneWaits() {
    upsert(
        simulation,
        "[{key: a, components: {hp: 1, target: z}}, {key: o}, {copy: o}, {key: a, components: {hp: 2}}, {key: z}]");
    assertThat(get("a", "hp")).isEqualTo(2L);
    assertThat(get("a", "target")).isEqualTo(world.entity("z"));
  }

  @Test
  void anUpsertReachesKeyedChildrenAndDoesNotDoubleTheOthers() {
    String car = "{key: car, children: [{key: wheel, components: {hp: %d}}, {}]}";
    assertThat(upsert(simulation, car.formatted(1)))
        .isEqualTo(upsert(simulation, car.formatted(2)));
    assertThat(get("wheel", "hp")).isEqualTo(2L);
    assertThat(simulation.entityCount()).isEqualTo(3);
  }

  @Test
  void theOrderInWhichComponentsAreWrittenHasNoEffect() {
    spawn(simulation, "[{components: {b: 1, a: 1}}, {components: {d: 1, c: 1}, children: [{}]}]");
    assertThat(simulation.context().components().keySet()).endsWith("a", "b", "c", "d");
  }

  @Test
  void tooManyAreRefusedBeforeAnyIsMade() {
    refusal(LIMIT, "count", () -> spawn(simulation, "{count: 1000000000000}"));
    assertThat(
            refusal(
                LIMIT,
                "",
                () -> upsert(simulation, "{key: a, children: [{count: 1000000000000}]}")))
        .endsWith("this one has 0.");
  }

  @Test
  void aRefusalNamesItsPlaceAndLeavesNoTrace() {
    refusal(
        INVALID,
        "1/children/0/components/hp",
        () ->
            spawn(
                simulation,
                "[{key: a, components: {mana: 1}}, {children: [{components: {hp: lots}}]}]"));
    refusal(CONFLICT, "1/key", () -> spawn(simulation, "[{key: a}, {key: a}]"));
    refusal(
        INVALID, "components/target", () -> spawn(simulation, "{components: {target: nobody}}"));
    refusal(INVALID, "copy", () -> spawn(simulation, "{copy: nobody}"));
    refusal(INVALID, "count", () -> spawn(simulation, "{key: a, count: 2}"));
    assertThat(simulation.context().components()).doesNotContainKey("mana");
    assertThat(spawn(simulation, "{key: a}")).isEqualTo(spawn(world(""), "{}"));
  }
}
