package dev.orrery.spec.internal.study;

import dev.orrery.spec.internal.expression.Formula;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Compiled;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.model.Simulation;
import java.util.List;
import java.util.function.Supplier;

/**
 * A compiled {@code until} condition, which is tested on the whole world between ticks to decide
 * when a run stops.
 */
public final class Condition {
  /** The compiler's warnings about likely mistakes in the condition. */
  public final List<String> warnings;

  private final Simulation simulation;
  private final Compiled<Formula> formula;

  /** Compiles the condition, and throws if it is not valid in this world. */
  public Condition(Simulation simulation, Expression condition) {
    Context context = simulation.context();
    this.simulation = simulation;
    Supplier<Formula> compile =
        () -> new Formula(context, false, scope -> scope.condition(condition));
    this.warnings =
        context
            .warnings()
            .during(
                () -> {
                  var unused = compile.get();
                });
    this.formula = new Compiled<>(context, compile);
  }

  /** Whether the condition is true now. */
  public boolean holds() {
    return simulation.read(
        () -> formula.get().begin(simulation.context().occasions().inTick("until ")).test(null));
  }
}
