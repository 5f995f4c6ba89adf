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
 * The expressions of a series, evaluated tick after tick while the world's definitions may change.
 * An expression gives null at a tick at which it does not compile, or at which its entity does not
 * exist.
 */
public final class SeriesColumns {
  private final List<Expression> expressions;
  private final @Nullable String self;
  private final boolean firstIsCondition;
  private final @Nullable Formula[] formulas;

  /** For each expression, the last reason why it did not compile. */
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
  @SuppressWarnings("ReferenceEquality") // Code is compiled for one copy of a world.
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
   * Throws if an expression had a value at no tick: its compile error, or else the given exception
   * for a missing entity.
   */
  public void checkAllEvaluated(Supplier<WorldException> entityMissing) {
    int never = evaluated.nextClearBit(0);
    if (never < formulas.length) {
      throw Objects.requireNonNullElseGet(refusals[never], entityMissing);
    }
  }
}
