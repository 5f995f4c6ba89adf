package dev.orrery.service.commands;

import dev.orrery.ecs.World;
import dev.orrery.graph.Graph;
import dev.orrery.graph.Join;
import dev.orrery.graph.JoinMode;
import dev.orrery.spec.data.Json;
import dev.orrery.spec.model.FilterSpec;
import dev.orrery.spec.model.GroupSpec;
import dev.orrery.spec.model.Simulation;
import java.util.ArrayList;
import java.util.List;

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
      List<String> names = new ArrayList<>(simulation.resolve(filter).names());
      names.addAll(nodeWith);
      List<String> warnings = simulation.checkNames(names);
      FilterSpec nodes =
          new FilterSpec(new GroupSpec(nodeWith, List.of()), null, filter.includeInactive());
      Join all = Graph.of(world, graph).join(simulation.select(filter), mode);
      Join join = nodeWith.isEmpty() ? all : all.narrow(simulation.select(nodes));
      Page page = Page.of(join.page(after, limit + 1), limit);
      return Json.object(
          "tick", world.getTick(),
          "nodes",
              page.entities().stream()
                  .map(node -> Json.object("id", node, "relations", join.relations(node)))
                  .toList(),
          "next", page.next(),
          "warnings", warnings);
    }
  }
}
