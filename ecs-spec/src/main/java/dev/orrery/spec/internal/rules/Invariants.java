package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Catalog;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.Formula;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Compiled;
import dev.orrery.spec.internal.expression.typing.Context;

/** A world's invariants: named conditions that must hold after each tick. */
public final class Invariants {
  /** An invariant's expression and its compiled form. */
  public record Invariant(Expression expression, Compiled<Formula> formula) {}

  private final Context context;
  private final Catalog<Invariant> catalog;

  /** Creates an empty set that accepts at most {@code limit} invariants. */
  public Invariants(Context context, int limit) {
    this.context = context;
    this.catalog = new Catalog<>(context.world(), "invariant", limit);
  }

  /** The invariants by name. */
  public Catalog<Invariant> catalog() {
    return catalog;
  }

  /** Adds or replaces an invariant, and returns whether it is new. */
  public boolean define(String name, Node node) {
    Expression expression = Expression.parse(node);
    Compiled<Formula> formula =
        new Compiled<>(
            context, () -> new Formula(context, false, scope -> scope.condition(expression)));
    return node.at(() -> catalog.put(Node.checkName(name), new Invariant(expression, formula)));
  }

  /** Rejects the current write if any invariant no longer compiles. */
  public void checkUnbroken() {
    catalog
        .all()
        .forEach(
            (name, invariant) ->
                Compiled.checkUnbroken("the invariant '" + name + "'", invariant.formula::get));
  }

  /** Evaluates the invariants, and fails the tick at the first that is not true. */
  public void test() {
    catalog.all().forEach(this::test);
  }

  private void test(String name, Invariant invariant) {
    long tick = context.world().getTick();
    try {
      if (invariant
          .formula
          .get()
          .begin(context.occasions().inTick("invariant " + name))
          .test(null)) {
        return;
      }
    } catch (WorldException e) {
      throw SystemFailedException.threw("Invariant", name, tick, e);
    }
    throw new SystemFailedException(
        name,
        tick,
        "The invariant '%s' is false after tick %d: %s".formatted(name, tick, invariant.expression),
        null);
  }
}
