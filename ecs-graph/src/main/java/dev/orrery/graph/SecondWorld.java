package dev.orrery.graph;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Installation;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.WorldModule;
import dev.orrery.ecs.internal.access.WorldLink;
import java.util.List;

/** Sets up the world that holds one graph's relations, and ties it to the world of the nodes. */
final class SecondWorld implements WorldModule {
  /** Each world has this many ids to itself, so no entity of one can pass for one of another. */
  private static final long IDS_PER_WORLD = 10_000_000_000_000L;

  /** As many as keep all ids below 2^53. */
  static final int MAX_WORLDS = 899;

  private final Installation installationOfNodes;
  private final World nodes;
  private final WorldLink link;
  private final List<String> graphs;
  private final String graph;

  private SecondWorld(Installation nodes, List<String> graphs, String graph) {
    this.installationOfNodes = nodes;
    this.nodes = nodes.getWorld();
    this.link = nodes.link();
    this.graphs = graphs;
    this.graph = graph;
  }

  /** Builds the world of one of these graphs, which all have a second world. */
  static Relations<?> build(
      Installation nodes, List<String> graphs, String graph, World.Builder settings) {
    World second = settings.module(new SecondWorld(nodes, graphs, graph)).build();
    return requireNonNull(second.extension(Relations.class));
  }

  @Override
  public String getName() {
    return "graph-second-world";
  }

  @Override
  public void install(Installation installation) {
    World world = installation.getWorld();
    separateIds(installation.link());
    Relations<ForeignRelation> relations =
        new Relations<>(
            world,
            installation
                .declare(ForeignRelation.class)
                .check((entity, relation) -> check(world, relation)),
            plain -> new ForeignRelation(plain.graph(), plain.start().id(), plain.end().id()),
            held -> new Relation(held.graph(), new Entity(held.start()), new Entity(held.end())));
    installation.extend(Relations.class, relations);
    installationOfNodes.onDespawn(relations::despawnAllOf);
  }

  private void separateIds(WorldLink own) {
    own.startIdsAt(firstId(graph));
    own.refuseIds(
        1, IDS_PER_WORLD, "it is an entity of the graph's first world. Use graph.getWorld().");
    refuseRelations(link, graph);
    graphs.stream()
        .filter(other -> !other.equals(graph))
        .forEach(other -> refuseRelations(own, other));
  }

  private void refuseRelations(WorldLink world, String of) {
    world.refuseIds(
        firstId(of),
        firstId(of) + IDS_PER_WORLD,
        "it is an entity of the second world of the graph '%s'. Use graph.getRelationWorld()."
            .formatted(of));
  }

  private long firstId(String of) {
    return (graphs.indexOf(of) + 1) * IDS_PER_WORLD + 1;
  }

  private void check(World world, ForeignRelation relation) {
    if (!relation.graph().equals(graph)) {
      throw WorldException.invalid(
          "Cannot spawn a relation of another graph in the second world of '%s'. Use Graph.getOrSpawn."
              .formatted(graph));
    }
    for (Entity end : List.of(new Entity(relation.start()), new Entity(relation.end()))) {
      if (link.isWaitingToSpawn(end)) {
        // Its spawn may yet be skipped or dropped, and no despawn would tell of that.
        link.afterCommands(() -> despawnUnlessAlive(world, end));
      } else if (!nodes.contains(end)) {
        throw WorldException.invalid(
            "Cannot relate %s in '%s': it must be a living entity of the graph's first world."
                .formatted(end, graph));
      }
    }
  }

  private void despawnUnlessAlive(World world, Entity end) {
    if (!nodes.contains(end)) {
      requireNonNull(world.extension(Relations.class)).despawnAllOf(end);
    }
  }
}
