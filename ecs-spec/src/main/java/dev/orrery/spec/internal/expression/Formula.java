package dev.orrery.spec.internal.expression;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.spec.internal.expression.runtime.BoxedValues;
import dev.orrery.spec.internal.expression.runtime.Program;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.expression.typing.Scope;
import dev.orrery.spec.internal.expression.typing.Term;
import dev.orrery.spec.internal.expression.typing.Unit;
import dev.orrery.spec.internal.expression.typing.Uses;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A single compiled expression that is not part of a rule, such as a probe or the {@code where} of
 * a query. Call {@link #begin} first, then evaluate it as often as needed.
 */
public final class Formula {
  private final World world;
  private final Term term;
  private final Program program;
  private final Uses uses;

  /** Compiles the expression that {@code typing} type-checks in the scope that it is given. */
  public Formula(Context context, boolean hasSelf, Function<Scope, Term> typing) {
    this(new Unit(context, hasSelf), typing);
  }

  /**
   * Compiles an expression that is evaluated for a cell of the space, which it can name as {@code
   * here}.
   */
  public static Formula ofCell(Context context, Function<Scope, Term> typing) {
    Unit unit = new Unit(context, false);
    unit.runForCells();
    return new Formula(unit, typing);
  }

  private Formula(Unit unit, Function<Scope, Term> typing) {
    this.world = unit.context.world();
    this.term = typing.apply(unit.scope());
    this.program = unit.link();
    this.uses = unit.uses;
  }

  /** Returns what the expression reads. */
  public Uses uses() {
    return uses;
  }

  /**
   * Selects the random stream and reloads resources. Call it before evaluating, and again whenever
   * the world has changed.
   */
  public Formula begin(long stream) {
    program.begin(stream);
    return this;
  }

  /**
   * Returns the boxed value of the expression. Pass null for the entity if the formula has no self.
   */
  public @Nullable Object value(@Nullable Entity self) {
    turn(self);
    return term.value();
  }

  /** Returns the boxed value of the expression for the cell with this number. */
  public @Nullable Object valueAt(int cell) {
    program.turnOfCell(cell);
    return term.value();
  }

  /**
   * Returns whether the expression is true. Pass null for the entity if the formula has no self.
   */
  public boolean test(@Nullable Entity self) {
    turn(self);
    return term.test();
  }

  private void turn(@Nullable Entity self) {
    long id = BoxedValues.id(self);
    program.turn(id, world.access().locate(id));
  }
}
