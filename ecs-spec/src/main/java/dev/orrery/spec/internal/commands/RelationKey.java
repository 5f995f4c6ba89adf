package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import dev.orrery.graph.Graph;
import dev.orrery.spec.internal.model.Simulation;
import org.jspecify.annotations.Nullable;

/** Identifies one relation by its graph and its two ends, each given as an id or a key. */
public record RelationKey(String graph, String start, String end) {
  @Nullable Entity find(Simulation simulation) {
    return Graph.of(simulation.world(), graph)
        .find(simulation.entity(start), simulation.entity(end));
  }

  Entity require(Simulation simulation) {
    Entity relation = find(simulation);
    if (relation == null) {
      throw new WorldException(
          WorldException.Kind.NOT_FOUND,
          "The graph '%s' has no relation from '%s' to '%s'. PUT to this route makes one."
              .formatted(graph, start, end));
    }
    return relation;
  }

  Entity create(Simulation simulation) {
    return Graph.of(simulation.world(), graph)
        .spawn(simulation.entity(start), simulation.entity(end));
  }
}
