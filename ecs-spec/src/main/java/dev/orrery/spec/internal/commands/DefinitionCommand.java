package dev.orrery.spec.internal.commands;

import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Simulation;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The commands that add, replace and delete definitions, such as rules and prefabs. */
public sealed interface DefinitionCommand extends Command {
  /** The kind of definition. */
  DefinitionKind kind();

  /**
   * Adds or replaces a definition.
   *
   * @param before for a rule, the name of the rule that it should run before; otherwise null
   */
  record Define(DefinitionKind kind, String name, Node definition, @Nullable String before)
      implements DefinitionCommand {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      AtomicBoolean created = new AtomicBoolean();
      List<String> warnings =
          simulation
              .context()
              .warnings()
              .during(() -> created.set(kind.put(simulation, name, definition)));
      if (before != null) {
        simulation.rules().move(name, before);
      }
      return () -> new Outcome(created.get(), kind.afterPut(simulation, name, warnings));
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
