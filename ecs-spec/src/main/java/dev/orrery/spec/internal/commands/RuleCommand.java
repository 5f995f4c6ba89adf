package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.rules.Rule;
import dev.orrery.spec.internal.rules.RuleSpec;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The commands that run a rule on request. */
public sealed interface RuleCommand extends Command {
  /** Runs a rule once, now. */
  record RunOnce(RuleSpec rule) implements RuleCommand {
    /** Parses a rule, which needs no name, into a command that runs it once. */
    public static RunOnce of(Node rule) {
      return new RunOnce(RuleSpec.parse(rule, "run"));
    }

    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      Object report = ReplyForms.run(simulation.world(), simulation.rules().runOnce(rule));
      return () -> new Outcome(false, report);
    }
  }

  /** Calls a rule that declares {@code args}, optionally for one entity only. */
  record Call(String rule, Node arguments, @Nullable String self) implements RuleCommand {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      Rule called = simulation.rules().get(rule, WorldException.Kind.NOT_FOUND);
      Object report =
          ReplyForms.run(
              simulation.world(),
              called.call(arguments, self == null ? null : simulation.entity(self)));
      return () -> new Outcome(false, report);
    }
  }
}
