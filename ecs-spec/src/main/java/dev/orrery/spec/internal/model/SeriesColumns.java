package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.expression.Formula;
import dev.orrery.spec.internal.expression.syntax.Expression;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the expressions of a time series at one tick after another, and recompiles them when
 * the world's definitions change. An expression yields null at a tick where it does not compile, or
 * where its entity does not exist.
 */
public final class SeriesColumns {
  private final List<Expression> expressions;
  private final @Nullable String self;
  private final boolean firstIsCondition;
  private final @Nullable Formula[] formulas;

  /** The most recent compile error of each expression. */
  private final @Nullable WorldException[] refusals;

  private final BitSet evaluated = new BitSet();
  private @Nullable Simulation compiledFor;
  private long version;

  /**
   * Prepares the expressions, which are compiled when they are first evaluated.
   *
   * @param self the id or key of the entity that is {@code self}; or null
   */
  public SeriesColumns(
      List<Expression> expressions, @Nullable String self, boolean firstIsCondition) {
    this.expressions = expressions;
    this.self = self;
    this.firstIsCondition = firstIsCondition;
    this.formulas = new Formula[expressions.size()];
    this.refusals = new WorldException[formulas.length];
  }

  /** The value of each expression in this world now. */
  @SuppressWarnings("ReferenceEquality") // Compiled code is bound to one Simulation instance.
  public List<@Nullable Object> valuesIn(Simulation simulation) {
    if (compiledFor != simulation || version != simulation.context().version()) {
      compiledFor = simulation;
      version = simulation.context().version();
      Arrays.setAll(formulas, i -> compile(simulation, i));
    }
    Entity entity = self == null ? null : simulation.findOrNull(self);
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < formulas.length; i++) {
      Formula formula = formulas[i];
      if (formula != null && (self == null || entity != null)) {
        evaluated.set(i);
        values.add(formula.begin(simulation.context().occasions().inRead()).value(entity));
      } else {
        values.add(null);
      }
    }
    return values;
  }

  private @Nullable Formula compile(Simulation simulation, int index) {
    Expression expression = expressions.get(index);
    try {
      return new Formula(
          simulation.context(),
          self != null,
          scope ->
              firstIsCondition && index == 0 ? scope.condition(expression) : scope.any(expression));
    } catch (WorldException refusal) {
      refusals[index] = refusal;
      return null;
    }
  }

  /**
   * Throws if some expression could not be evaluated at any tick. The exception is its compile
   * error if it had one, and otherwise the supplied one for a missing entity.
   */
  public void checkAllEvaluated(Supplier<WorldException> entityMissing) {
    int never = evaluated.nextClearBit(0);
    if (never < formulas.length) {
      throw Objects.requireNonNullElseGet(refusals[never], entityMissing);
    }
  }
}
