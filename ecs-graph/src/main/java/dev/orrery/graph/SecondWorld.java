package dev.orrery.graph;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Installation;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.WorldModule;

/** Sets up the world that holds one graph's relations, and ties it to the world of the nodes. */
final class SecondWorld implements WorldModule {
  private final Installation nodes;
  private final String graph;

  private SecondWorld(Installation nodes, String graph) {
    this.nodes = nodes;
    this.graph = graph;
  }

  static Relations<?> build(Installation nodes, String graph, World.Builder settings) {
    World second = settings.module(new SecondWorld(nodes, graph)).build();
    return requireNonNull(second.extension(Relations.class));
  }

  @Override
  public String getName() {
    return "graph-second-world";
  }

  @Override
  public void install(Installation installation) {
    World world = installation.getWorld();
    Relations<ForeignRelation> relations =
        new Relations<>(
            world,
            installation
                .declare(ForeignRelation.class)
                .check((entity, relation) -> check(relation)),
            plain -> new ForeignRelation(plain.graph(), plain.start().id(), plain.end().id()),
            held -> new Relation(held.graph(), new Entity(held.start()), new Entity(held.end())));
    installation.extend(Relations.class, relations);
    nodes.onDespawn(
        node -> {
          relations.byStart.holders(node).forEach(world::despawn);
          relations.byEnd.holders(node).forEach(world::despawn);
        });
  }

  private void check(ForeignRelation relation) {
    if (!relation.graph().equals(graph)) {
      throw WorldException.invalid(
          "Cannot spawn a relation of another graph in the second world of '%s'. Use Graph.getOrSpawn."
              .formatted(graph));
    }
    for (long end : new long[] {relation.start(), relation.end()}) {
      if (!nodes.getWorld().contains(new Entity(end))) {
        throw WorldException.invalid(
            "Cannot relate entity %d in '%s': it must be a living entity whose spawn has applied."
                .formatted(end, graph));
      }
    }
  }
}
