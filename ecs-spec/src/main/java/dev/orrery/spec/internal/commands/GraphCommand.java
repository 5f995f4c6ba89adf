package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Simulation;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The writes to relations by their ends. */
public sealed interface GraphCommand extends Command {
  /** Gets or creates a relation, and lays components over it. */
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
