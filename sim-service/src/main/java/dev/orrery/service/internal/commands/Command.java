package dev.orrery.service.internal.commands;

import dev.orrery.spec.internal.model.Simulation;
import java.util.List;
import java.util.function.Supplier;

/** A write to a world. It is parsed off the world's thread, and applied there all or nothing. */
public sealed interface Command
    permits EntityCommand,
        DefinitionCommand,
        TreeCommand,
        GraphCommand,
        RuleCommand,
        Command.Sequence {
  /** Applies the write, and returns how to show its outcome once the world has been flushed. */
  Supplier<Outcome> applyTo(Simulation simulation);

  /** Several writes as one. */
  record Sequence(List<Command> commands) implements Command {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      commands.forEach(command -> command.applyTo(simulation));
      return Outcome.NOTHING;
    }
  }
}
