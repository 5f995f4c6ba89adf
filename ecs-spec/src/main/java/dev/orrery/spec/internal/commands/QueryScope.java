package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.graph.Graph;
import dev.orrery.spec.internal.model.Simulation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The set of entities that a query's filter is applied to. */
public sealed interface QueryScope {
  /** All entities. */
  record Everything() implements QueryScope {}

  /**
   * The group that the filter names, when the request is for that group itself. It must exist, and
   * the reply includes its definition.
   */
  record NamedGroup() implements QueryScope {}

  /** The relations of a graph, optionally only those with a given start or end. */
  record Relations(String graph, @Nullable String start, @Nullable String end)
      implements QueryScope {
    List<Entity> matching(Simulation simulation, Group filter) {
      Graph relations = Graph.of(simulation.world(), graph);
      Entity from = start == null ? null : simulation.entity(start);
      Entity to = end == null ? null : simulation.entity(end);
      if (from == null) {
        return to == null
            ? relations.relations(filter)
            : relations.incoming(to).stream().filter(filter::contains).toList();
      }
      return relations.outgoing(from).stream()
          .filter(
              relation ->
                  (to == null || to.equals(relations.end(relation))) && filter.contains(relation))
          .toList();
    }
  }
}
