package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.World;
import dev.orrery.graph.Graph;
import dev.orrery.graph.JoinMode;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.model.FilterSpec;
import dev.orrery.spec.internal.model.Filters;
import dev.orrery.spec.internal.model.GroupSpec;
import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The reads that return graphs and their relations. */
public sealed interface GraphRead extends Read<Object> {
  /** The graphs that have relations. */
  record Graphs() implements GraphRead {
    @Override
    public Object from(Simulation simulation) {
      List<Object> graphs = new ArrayList<>();
      Graph.relationCounts(simulation.world())
          .forEach((name, count) -> graphs.add(Json.object("name", name, "relationCount", count)));
      return Json.object("tick", simulation.world().getTick(), "graphs", graphs);
    }
  }

  /** The relation between two entities in one graph. */
  record OneRelation(RelationKey pair) implements GraphRead {
    @Override
    public Object from(Simulation simulation) {
      return ReplyForms.entity(simulation.world(), pair.require(simulation));
    }
  }

  /** A page of nodes, each with its relations that pass a filter. */
  record Joined(
      String graph, JoinMode mode, FilterSpec filter, List<String> nodeWith, long after, int limit)
      implements GraphRead {
    @Override
    public Object from(Simulation simulation) {
      World world = simulation.world();
      List<String> names = new ArrayList<>(simulation.filters().resolve(filter).names());
      names.addAll(nodeWith);
      List<String> warnings = simulation.filters().checkNames(names);
      Object question = List.of(graph, mode, filter, nodeWith);
      Scan kept = simulation.scans().find(question, Scan.class);
      Scan scan = kept != null ? kept : scan(simulation);
      Page page = Page.of(scan.nodes, after, limit);
      if (kept == null && page.next() != null && simulation.filters().isRepeatable(filter)) {
        simulation.scans().keep(question, scan, (long) scan.relations.length + scan.nodes.length);
      }
      Graph relations = Graph.of(world, graph);
      return Json.object(
          "tick", world.getTick(),
          "nodes",
              page.entities().stream()
                  .map(
                      node ->
                          Json.object(
                              "id",
                              node,
                              "relations",
                              relationsOf(relations, node, scan.relations)))
                  .toList(),
          "next", page.next(),
          "warnings", warnings);
    }

    /**
     * The sorted ids of the matching relations, and of the nodes that have at least one of them.
     */
    @SuppressWarnings("ArrayRecordComponent") // Scans are never compared.
    private record Scan(long[] relations, long[] nodes) {}

    private Scan scan(Simulation simulation) {
      Graph relations = Graph.of(simulation.world(), graph);
      Filters filters = simulation.filters();
      List<Entity> passing = filters.passing(filter, relations.relations(filters.select(filter)));
      GroupSpec wanted = new GroupSpec(nodeWith, List.of(), List.of());
      Group allowed = filters.select(new FilterSpec(wanted, null, filter.includeInactive()));
      Stream<Entity> nodes =
          Stream.concat(
              mode == JoinMode.END ? Stream.empty() : passing.stream().map(relations::start),
              mode == JoinMode.START ? Stream.empty() : passing.stream().map(relations::end));
      return new Scan(
          Page.idsOf(passing),
          nodes
              .filter(node -> nodeWith.isEmpty() || allowed.contains(node))
              .mapToLong(Entity::id)
              .sorted()
              .distinct()
              .toArray());
    }

    private List<Entity> relationsOf(Graph relations, Entity node, long[] passing) {
      return Stream.concat(
              mode == JoinMode.END ? Stream.empty() : relations.outgoing(node).stream(),
              mode == JoinMode.START ? Stream.empty() : relations.incoming(node).stream())
          .filter(relation -> Arrays.binarySearch(passing, relation.id()) >= 0)
          .sorted()
          .distinct()
          .toList();
    }
  }
}
