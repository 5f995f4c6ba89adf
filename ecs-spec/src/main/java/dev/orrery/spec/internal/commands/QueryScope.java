package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.graph.Graph;
import dev.orrery.spec.internal.model.Simulation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a query lists from. */
public sealed interface QueryScope {
  /** All entities. */
  record Everything() implements QueryScope {}

  /** The filter's group, which is the thing asked for: it must exist, and the reply shows it. */
  record NamedGroup() implements QueryScope {}

  /** The relations of a graph, perhaps only those with this start or end. */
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
