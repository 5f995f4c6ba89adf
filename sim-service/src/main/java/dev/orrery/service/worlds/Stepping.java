package dev.orrery.service.worlds;

import dev.orrery.spec.expression.Compiled;
import dev.orrery.spec.expression.Context;
import dev.orrery.spec.expression.Expression;
import dev.orrery.spec.expression.Formula;
import dev.orrery.spec.model.Simulation;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A step under way: how far it has still to go, and the reply that it owes. */
final class Stepping {
  final CompletableFuture<Control.Result> reply;
  private final Simulation simulation;
  private final @Nullable Compiled<Formula> until;
  private long ticksLeft;

  /** Refuses a condition that is wrong in this world. */
  Stepping(Simulation simulation, Control.Step step, CompletableFuture<Control.Result> reply) {
    this.simulation = simulation;
    this.reply = reply;
    this.ticksLeft = step.ticks();
    Context context = simulation.context();
    Expression condition = step.until();
    this.until =
        condition == null
            ? null
            : new Compiled<>(
                context, () -> new Formula(context, false, scope -> scope.condition(condition)));
  }

  /**
   * What stops the step after this tick, or null. A condition that fails is the caller's to hear
   * of.
   */
  @Nullable String afterTick() {
    try {
      if (until != null
          && simulation.read(
              () -> until.get().begin(simulation.context().occasions().inRead()).test(null))) {
        return "until";
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      reply.completeExceptionally(e);
      return "failure";
    }
    return --ticksLeft == 0 ? "ticks" : null;
  }
}
