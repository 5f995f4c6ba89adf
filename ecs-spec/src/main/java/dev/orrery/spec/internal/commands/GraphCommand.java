package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Simulation;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The commands that change a relation, which is identified by its graph and its two ends. */
public sealed interface GraphCommand extends Command {
  /** Finds or creates a relation, and patches its components. */
  record Relate(RelationKey pair, Node components) implements GraphCommand {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      World world = simulation.world();
      Entity found = pair.find(simulation);
      Entity relation = found != null ? found : pair.create(simulation);
      Map<String, @Nullable Object> values = components.sortedMap();
      components.perform(() -> world.patch(relation, values));
      var shown = ReplyForms.entityAfterFlush(world, relation);
      return () -> new Outcome(found == null, shown.get());
    }
  }

  /** Despawns a relation. */
  record Unrelate(RelationKey pair) implements GraphCommand {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      simulation.world().despawn(pair.require(simulation));
      return Outcome.NOTHING;
    }
  }
}
