package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.graph.Graph;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Carries out a {@code relate}. Compiled code calls its methods by name. */
public final class RelateAction {
  private final Graph graph;
  private final Overlay set;
  private final RunLog log;

  RelateAction(Graph graph, Overlay set, RunLog log) {
    this.graph = graph;
    this.set = set;
    this.log = log;
  }

  /**
   * Evaluates the components to set on the relation, or returns null if either end is null (id 0).
   */
  public @Nullable Object evaluate(long start, long end) {
    return start == 0 || end == 0
        ? null
        : set.isEmpty() ? Map.of() : set.toComponents(set.evaluate(log::skip));
  }

  /** Finds or spawns the relation, and gives it those components. */
  @SuppressWarnings("unchecked") // They came from evaluate.
  public void apply(long start, long end, Object components) {
    Entity from = new Entity(start);
    Entity to = new Entity(end);
    World world = graph.getWorld();
    log.attempt(
        set.isEmpty()
            ? () -> graph.getOrSpawn(from, to)
            : () ->
                world.defer(
                    from,
                    () -> world.patch(graph.getOrSpawn(from, to), (Map<String, ?>) components)));
  }
}
