package dev.orrery.service.internal.commands;

import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Origin;
import dev.orrery.spec.internal.model.Simulation;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A write to a world. It is parsed off the world's thread, and applied there all or nothing. */
public sealed interface Command
    permits EntityCommand,
        DefinitionCommand,
        TreeCommand,
        GraphCommand,
        RuleCommand,
        PlayerCommand,
        Command.Declaring,
        Command.Sequence,
        Command.SetOrigin {
  /** Applies the write, and returns how to show its outcome once the world has been flushed. */
  Supplier<Outcome> applyTo(Simulation simulation);

  /**
   * A write of Java objects. It first gives the components that the world lacks the types of their
   * classes.
   *
   * @param types by the names of the components, each as its exact text
   */
  record Declaring(Node types, Command write) implements Command {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      types
          .members()
          .forEach(
              (name, type) -> simulation.world().access().declareUnlessKnown(name, type.text()));
      return write.applyTo(simulation);
    }
  }

  /** Several writes as one. */
  record Sequence(List<Command> commands) implements Command {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      commands.forEach(command -> command.applyTo(simulation));
      return Outcome.NOTHING;
    }
  }

  /** Replaces the spec from which the world begins anew. */
  record SetOrigin(String text, Map<String, String> resources) implements Command {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      simulation.setOrigin(Origin.of(text, resources));
      return Outcome.NOTHING;
    }
  }
}
