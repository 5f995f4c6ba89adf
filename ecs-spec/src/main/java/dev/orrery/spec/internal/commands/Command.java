package dev.orrery.spec.internal.commands;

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
        FeedCommand,
        Command.Conditional,
        Command.SetClock,
        Command.Declaring,
        Command.Sequence,
        Command.SetOrigin,
        Command.Revise {
  /** Applies the write, and returns how to show its outcome once the world has been flushed. */
  Supplier<Outcome> applyTo(Simulation simulation);

  /** Whoever applies commands to a world: its turn, or a replay. */
  interface Host {
    /**
     * Applies a command all or nothing, and flushes.
     *
     * @param first false for a later part of a write whose first part stands
     */
    Supplier<Outcome> write(Command part, boolean first);
  }

  /** Has a host apply it. Only a feed may take more than one atomic write. */
  default Supplier<Outcome> runOn(Simulation simulation, Host host) {
    return host.write(this, true);
  }

  /**
   * A write that is made only if its entity still has one of these tags. The journal keeps only the
   * write.
   */
  record Conditional(String entity, List<String> tags, Command write) implements Command {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      if (!tags.contains("*")
          && !tags.contains(
              EntityTags.of(ReplyForms.entity(simulation.world(), simulation.entity(entity))))) {
        throw new EntityTags.Outdated();
      }
      return write.applyTo(simulation);
    }
  }

  /** Sets the resource that holds the real time. */
  record SetClock(String resource, String time) implements Command {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      simulation.world().getResources().set(resource, time);
      return Outcome.NOTHING;
    }
  }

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

  /** Several writes as one, whose outcome is that of the last. */
  record Sequence(List<Command> commands) implements Command {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      Supplier<Outcome> last = Outcome.NOTHING;
      for (Command command : commands) {
        last = command.applyTo(simulation);
      }
      return last;
    }
  }

  /**
   * Replaces the text of the origin, and the view. The values that requests have given to resources
   * stay.
   */
  record Revise(String text, Node view) implements Command {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      Origin old = simulation.origin();
      simulation.setOrigin(old == null ? Origin.of(text, Map.of()) : old.withText(text));
      simulation.setView(view);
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
