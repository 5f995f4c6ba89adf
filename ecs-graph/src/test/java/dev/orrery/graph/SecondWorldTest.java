package dev.orrery.graph;

import static dev.orrery.ecs.WorldException.Kind.NOT_FOUND;
import static dev.orrery.graph.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** An entity of one world is never taken for one of the other. */
class SecondWorldTest {
  record Damage(double amount) {}

  private final World world =
      World.builder()
          .module(
              new GraphModule()
                  .withSecondWorld("hits", World::builder)
                  .withSecondWorld("sees", World::builder))
          .build();
  private final Graph hits = Graph.of(world, "hits");
  private final Entity node = world.spawn(new Damage(1));
  private final Entity hit = hits.spawn(node, node);

  @Test
  void theFirstWorldRefusesARelationAndNamesItsWorld() {
    String advice = "graph 'hits'. Use graph.getRelationWorld()";
    assertRefused(NOT_FOUND, advice, () -> world.set(hit, new Damage(60)));
    assertRefused(NOT_FOUND, advice, () -> world.patch(hit, Map.of("note", 1)));
    assertRefused(NOT_FOUND, advice, () -> world.get(hit, Damage.class));
    assertRefused(NOT_FOUND, advice, () -> world.remove(hit, Damage.class));
    assertRefused(NOT_FOUND, advice, () -> world.despawn(hit));
    assertRefused(NOT_FOUND, advice, () -> world.copy(hit));
    world.addSystem("hurt", tick -> world.set(hit, new Damage(60)));
    assertThatThrownBy(world::tick).hasMessageContaining(advice);

    assertThat(world.contains(hit)).isFalse();
    assertThat(world.get(node, Damage.class)).isEqualTo(new Damage(1));
  }

  @Test
  void aSecondWorldRefusesNodesAndTheRelationsOfOtherGraphs() {
    Entity sight = Graph.of(world, "sees").spawn(node, node);
    World second = hits.getRelationWorld();

    assertRefused(NOT_FOUND, "Use graph.getWorld()", () -> second.set(node, new Damage(60)));
    assertRefused(NOT_FOUND, "graph 'sees'", () -> second.set(sight, new Damage(60)));
    assertThat(second.contains(hit, Damage.class)).isFalse();
  }
}
