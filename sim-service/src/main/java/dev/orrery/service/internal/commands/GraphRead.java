package dev.orrery.service.internal.commands;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.graph.Graph;
import dev.orrery.graph.Join;
import dev.orrery.graph.JoinMode;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.model.FilterSpec;
import dev.orrery.spec.internal.model.GroupSpec;
import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** The questions about graphs. */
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

  /** The relation of one pair. */
  record OneRelation(Pair pair) implements GraphRead {
    @Override
    public Object from(Simulation simulation) {
      return Views.entity(simulation.world(), pair.require(simulation));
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
      FilterSpec nodes =
          new FilterSpec(
              new GroupSpec(nodeWith, List.of(), List.of()), null, filter.includeInactive());
      Graph relations = Graph.of(world, graph);
      Join all = relations.join(simulation.filters().select(filter), mode);
      Join join = nodeWith.isEmpty() ? all : all.narrow(simulation.filters().select(nodes));
      Set<Entity> passing =
          new HashSet<>(
              simulation
                  .filters()
                  .passing(filter, relations.relations(simulation.filters().select(filter))));
      Function<Entity, List<Entity>> relationsOf =
          node -> join.relations(node).stream().filter(passing::contains).toList();
      List<Entity> rest =
          join.page(after, Integer.MAX_VALUE).stream()
              .filter(node -> !relationsOf.apply(node).isEmpty())
              .limit(limit + 1L)
              .toList();
      Page page = Page.of(rest, limit);
      return Json.object(
          "tick", world.getTick(),
          "nodes",
              page.entities().stream()
                  .map(node -> Json.object("id", node, "relations", relationsOf.apply(node)))
                  .toList(),
          "next", page.next(),
          "warnings", warnings);
    }
  }
}
