package dev.orrery.service.internal.worlds;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.store.Claim;
import dev.orrery.service.internal.store.Receipts;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.study.Condition;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Tracks a step request in progress: when it must stop, and the reply that its client is waiting
 * for. Only the world's turn advances it.
 */
final class StepProgress {
  /** The world completes this when it has stopped. */
  final CompletableFuture<Control.Result> reply = new CompletableFuture<>();

  final @Nullable Claim claim;
  final RunSettings.Step plan;

  /** Warnings about likely mistakes in the stop condition. */
  final List<String> warnings;

  private final Simulation simulation;
  private final @Nullable Condition until;
  private volatile @Nullable Throwable conditionFailure;

  /** Prepares a step. Throws if its stop condition is not valid in this world. */
  StepProgress(
      Simulation simulation,
      Control.Step step,
      @Nullable Claim claim,
      CompletableFuture<Control.Result> caller) {
    this.simulation = simulation;
    var unused =
        reply.handle(
            (result, refusal) -> {
              Throwable failure = refusal == null ? conditionFailure : refusal;
              return failure == null
                  ? caller.complete(result)
                  : caller.completeExceptionally(failure);
            });
    this.claim = claim;
    Expression condition = step.until();
    this.plan =
        new RunSettings.Step(
            simulation.world().getTick() + step.ticks(),
            condition == null ? null : condition.node().text(),
            claim == null ? null : claim.key(),
            claim == null ? null : claim.fingerprint());
    this.until = condition == null ? null : new Condition(simulation, condition);
    this.warnings = until == null ? List.of() : until.warnings;
  }

  /**
   * Resumes a step that a restart interrupted. A client that retries with the same Idempotency-Key
   * gets the resumed step's reply.
   */
  static StepProgress resume(Simulation simulation, RunSettings.Step plan, Receipts receipts) {
    CompletableFuture<Control.Result> reply = new CompletableFuture<>();
    Claim claim = null;
    if (plan.key() != null && plan.fingerprint() != null) {
      claim = receipts.reclaim(plan.key(), plan.fingerprint());
      claim.follow(reply.thenApply(Control.Result::toOutcome));
    }
    try {
      Expression until = plan.until() == null ? null : Expression.parse(Node.root(plan.until()));
      Control.Step rest = new Control.Step(plan.lastTick() - simulation.world().getTick(), until);
      return new StepProgress(simulation, rest, claim, reply);
    } catch (WorldException e) {
      reply.completeExceptionally(e);
      throw e;
    }
  }

  /**
   * Returns why the step ends after this tick, or null if it continues. An exception from the stop
   * condition ends the step and is reported to the client.
   */
  @Nullable String afterTick() {
    try {
      if (until != null && until.holds()) {
        return "until";
      }
    } catch (RuntimeException e) {
      return fail(e);
    } catch (OutOfMemoryError e) {
      return fail(
          new WorldException(
              WorldException.Kind.LIMIT,
              "There is not enough memory to test until. Narrow its lists."));
    }
    return simulation.world().getTick() >= plan.lastTick() ? "ticks" : null;
  }

  private String fail(RuntimeException reason) {
    conditionFailure = reason;
    if (claim != null && reason instanceof WorldException refusal) {
      claim.endWith(refusal);
    }
    return "failure";
  }
}
