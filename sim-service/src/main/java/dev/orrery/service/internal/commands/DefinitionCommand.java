package dev.orrery.service.internal.commands;

import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Simulation;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The writes to definitions. */
public sealed interface DefinitionCommand extends Command {
  /**
   * Adds or replaces a definition.
   *
   * @param before for a rule, the one that it is to run before; otherwise null
   */
  record Define(DefinitionKind kind, String name, Node definition, @Nullable String before)
      implements DefinitionCommand {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      boolean created = kind.put(simulation, name, definition);
      if (before != null) {
        simulation.rules().move(name, before);
      }
      return () -> new Outcome(created, kind.get(simulation, name));
    }
  }

  /** Deletes a definition. */
  record Undefine(DefinitionKind kind, String name) implements DefinitionCommand {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      kind.delete(simulation, name);
      return Outcome.NOTHING;
    }
  }
}
