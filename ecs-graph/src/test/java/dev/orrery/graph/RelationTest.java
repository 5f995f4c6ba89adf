package dev.orrery.graph;

import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static dev.orrery.graph.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Installation;
import dev.orrery.ecs.Reference;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldModule;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A relation as an entity among its nodes. */
class RelationTest {
  record Template() {}

  /** Families and templates as a user's own module would have them. */
  static final class Parts implements WorldModule {
    @Override
    public String getName() {
      return "parts";
    }

    @Override
    public void install(Installation installation) {
      installation
          .declare("partOf", Entity.class)
          .reference("", Reference.Option.COPIED_WITH_TARGET);
      installation.declare(Template.class).hidden().inherited();
    }
  }

  private final World world = World.builder().module(new GraphModule()).module(new Parts()).build();
  private final Graph graph = Graph.of(world, "g");
  private final Entity a = world.blueprint().key("a").spawn();
  private final Entity b = world.blueprint().key("b").spawn();

  @Test
  void aRelationCanBeSpawnedByNameAndInTwoSteps() {
    Map<String, Object> spec = Map.of("relation", Map.of("graph", "g", "start", "a", "end", "b"));
    Supplier<Entity> spawn =
        () -> {
          Entity bare = world.spawn();
          world.patch(bare, spec);
          return bare;
        };

    assertThat(world.atomically(spawn)).isEqualTo(graph.find(a, b));
    assertRefused(CONFLICT, "unique", () -> world.atomically(spawn));
    assertThat(world.getEntityCount()).isEqualTo(3);
  }

  @Test
  void aRelationIsFixedAtSpawnAndNeedsBothEnds() {
    Entity relation = graph.spawn(a, b);

    assertRefused(
        INVALID, "fixed", () -> world.patch(relation, Map.of("relation", Map.of("end", "a"))));
    assertRefused(INVALID, "fixed", () -> world.remove(relation, Relation.class));
    assertRefused(INVALID, "fixed", () -> world.set(a, new Relation("g", b, b)));
    assertRefused(INVALID, "living", () -> world.spawn(new Relation("g", a, null)));
    assertThat(world.get(relation, Relation.class)).isEqualTo(new Relation("g", a, b));
  }

  static Stream<String> badNames() {
    return Stream.of("", "-g", "a b", "g\n", "é", "x".repeat(65), "😀".repeat(99));
  }

  @ParameterizedTest
  @MethodSource("badNames")
  void aBadGraphNameIsRefusedOnEveryPath(String name) {
    assertRefused(INVALID, "name a graph", () -> Graph.of(world, name));
    assertRefused(INVALID, "name a graph", () -> world.spawn(new Relation(name, a, b)));
    assertRefused(
        INVALID, "name a graph", () -> new GraphModule().withSecondWorld(name, World::builder));
  }

  @Test
  void aCopyTakesTheRelationsInsideItsFamilyAndATemplateHidesThem() {
    Entity wheel = world.blueprint().set("partOf", a).spawn();
    world.set(a, new Template());
    Entity inner = graph.spawn(a, wheel);
    world.set(inner, "torque", 3);
    Entity outer = graph.spawn(wheel, b);
    assertThat(graph.relations(world.group())).containsExactly(outer);

    List<Entity> copies = world.family(world.copy(a));

    assertThat(graph.relations()).containsExactly(inner, outer, copies.get(2));
    assertThat(graph.find(copies.get(0), copies.get(1))).isEqualTo(copies.get(2));
    assertThat(world.get(copies.get(2), "torque")).isEqualTo(3.0);
  }

  @Test
  void aLongChainOfRelationsOnRelationsGoesWithItsFirstEnd() {
    Entity last = b;
    for (int i = 0; i < 100_000; i++) {
      last = graph.spawn(a, last);
    }

    world.despawn(b);

    assertThat(world.group()).containsExactly(a);
    assertThat(graph.outgoing(a)).isEmpty();
  }

  @Test
  void eachWorldOfAModuleGetsItsOwnSecondWorldAndKeepsItsGraphThere() {
    World.Builder settings =
        World.builder().module(new GraphModule().withSecondWorld("g", World::builder));
    World nodes = settings.build();
    Entity node = nodes.spawn();
    Graph apart = Graph.of(nodes, "g");
    World second = apart.getRelationWorld();

    assertThat(second.get(apart.spawn(node, node), ForeignRelation.class))
        .isEqualTo(new ForeignRelation("g", node.id(), node.id()));
    assertThat(Graph.of(settings.build(), "g").relations()).isEmpty();
    assertRefused(INVALID, "second world", () -> nodes.spawn(new Relation("g", node, node)));
    assertRefused(INVALID, "another graph", () -> second.spawn(new ForeignRelation("h", 1, 1)));
  }

  @Test
  void aWorldWithoutTheModuleSaysHowToGetIt() {
    assertThatIllegalStateException()
        .isThrownBy(() -> Graph.of(World.builder().build(), "g"))
        .withMessageContaining("new GraphModule()");
  }
}
