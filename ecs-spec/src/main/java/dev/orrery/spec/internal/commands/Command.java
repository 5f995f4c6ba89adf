package dev.orrery.spec.internal.commands;

import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Origin;
import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A write to a world, represented as data so that it can be journalled and replayed. A command is
 * parsed on another thread, and then applied atomically on the world's thread.
 */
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
  /**
   * Applies the write, and returns a supplier of its outcome. Call the supplier after the world has
   * been flushed.
   */
  Supplier<Outcome> applyTo(Simulation simulation);

  /**
   * The code that applies commands to a world: the live world's loop, or a replay of its journal.
   */
  interface Host {
    /**
     * Applies a command atomically, and then flushes the world.
     *
     * @param first false for a later part of a request whose first part has committed
     */
    Supplier<Outcome> write(Command part, boolean first);
  }

  /**
   * Applies this command through a host. Only a {@link FeedCommand} may take more than one atomic
   * write.
   */
  default Supplier<Outcome> runOn(Simulation simulation, Host host) {
    return host.write(this, true);
  }

  /**
   * Returns what the journal must keep in place of this command, given its outcome; or null to keep
   * the command as it is.
   */
  default @Nullable Command asApplied(Outcome outcome) {
    return null;
  }

  /**
   * A write that is applied only if the entity's current ETag is one of these tags, as with {@code
   * If-Match}. The journal stores only the inner write.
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
   * A write whose values came from Java objects. It first declares the components that the world
   * lacks, with the types of the objects' classes.
   *
   * @param types the exact text of each type, by component name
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

  /**
   * One or more commands applied as one atomic write. The outcome is that of the last. If that is a
   * feed, the others are atomic with its first round.
   */
  record Sequence(List<Command> commands) implements Command {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      Supplier<Outcome> last = Outcome.NOTHING;
      for (Command command : commands) {
        last = command.applyTo(simulation);
      }
      return last;
    }

    @Override
    public Supplier<Outcome> runOn(Simulation simulation, Host host) {
      return last() instanceof FeedCommand feed
          ? feed.runWith(this::endingIn, simulation, host)
          : host.write(this, true);
    }

    @Override
    public @Nullable Command asApplied(Outcome outcome) {
      Command applied = last().asApplied(outcome);
      return applied == null ? null : endingIn(applied);
    }

    private Command last() {
      return commands.get(commands.size() - 1);
    }

    private Sequence endingIn(Command other) {
      List<Command> changed = new ArrayList<>(commands);
      changed.set(changed.size() - 1, other);
      return new Sequence(changed);
    }
  }

  /**
   * Replaces the spec text of the world's origin, and the world's view. Resource values that
   * requests have set are kept.
   */
  record Revise(String text, Node view) implements Command {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      Origin old = simulation.origin();
      simulation.setOrigin(
          old == null
              ? Origin.of(text, Map.of())
              : old.withText(text, name -> simulation.world().getResources().typeOf(name) != null));
      simulation.setView(view);
      return Outcome.NOTHING;
    }
  }

  /** Replaces the spec that the world restarts from. */
  record SetOrigin(String text, Map<String, String> resources) implements Command {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      simulation.setOrigin(Origin.of(text, resources));
      return Outcome.NOTHING;
    }
  }
}
