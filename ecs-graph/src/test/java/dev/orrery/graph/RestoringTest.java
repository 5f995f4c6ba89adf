package dev.orrery.graph;

import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static dev.orrery.graph.Refusals.assertRefused;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Snapshot;
import dev.orrery.ecs.World;
import org.junit.jupiter.api.Test;

class RestoringTest {
  /** Without the module, nothing checks a relation. */
  private static Snapshot withALoopIn(String graph) {
    World world = World.builder().build();
    Entity node = world.spawn();
    world.spawn(new Relation(graph, node, node));
    return world.snapshot();
  }

  @Test
  void aRelationThatCouldNotHaveBeenSpawnedIsRefused() {
    World.Builder builder =
        World.builder().module(new GraphModule().withSecondWorld("hits", World::builder));
    assertRefused(INVALID, "Cannot name a graph", () -> builder.restore(withALoopIn("a b")));
    assertRefused(INVALID, "has a second world", () -> builder.restore(withALoopIn("hits")));
  }
}
