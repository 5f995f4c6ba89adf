package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.hierarchy.Hierarchy;
import dev.orrery.spec.internal.model.Simulation;
import java.util.function.Supplier;

/** The commands for hierarchy changes that setting the {@code parent} component cannot express. */
public sealed interface TreeCommand extends Command {
  /** Inserts or moves a child; a negative index, or one past the end, appends it. */
  record Insert(String parent, String child, int index) implements TreeCommand {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      World world = simulation.world();
      Entity above = simulation.entity(parent);
      Hierarchy.of(world).insertChild(above, simulation.entity(child), index);
      Object beforeFlush = ReplyForms.hierarchy(world, above);
      return () ->
          new Outcome(
              false, world.contains(above) ? ReplyForms.hierarchy(world, above) : beforeFlush);
    }
  }

  /** Detaches one child. */
  record Detach(String parent, String child) implements TreeCommand {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      if (!Hierarchy.of(simulation.world())
          .removeChild(simulation.entity(parent), simulation.entity(child))) {
        throw new WorldException(
            WorldException.Kind.NOT_FOUND,
            "'%s' is no child of '%s'. Its hierarchy route names its parent."
                .formatted(child, parent));
      }
      return Outcome.NOTHING;
    }
  }

  /** Detaches all children. */
  record DetachAll(String parent) implements TreeCommand {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      Hierarchy.of(simulation.world()).removeChildren(simulation.entity(parent));
      return Outcome.NOTHING;
    }
  }
}
