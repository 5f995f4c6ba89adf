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

/** One expression that stands alone, such as a probe or the {@code where} of a query. */
public final class Formula {
  private final World world;
  private final Term term;
  private final Program program;
  private final Uses uses;

  /** Compiles the expression that {@code typing} types. */
  public Formula(Context context, boolean hasSelf, Function<Scope, Term> typing) {
    this(new Unit(context, hasSelf), typing);
  }

  /** The same for an expression of the cell {@code here}. */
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

  /** What it reads. */
  public Uses uses() {
    return uses;
  }

  /** Must come before any evaluation, and again once the world has changed. */
  public Formula begin(long stream) {
    program.begin(stream);
    return this;
  }

  /** Its value in plain form, for an entity if it has a self. */
  public @Nullable Object value(@Nullable Entity self) {
    turn(self);
    return term.value();
  }

  /** Its value in plain form for the cell of this number. */
  public @Nullable Object valueAt(int cell) {
    program.turnOfCell(cell);
    return term.value();
  }

  /** Whether it is true, for an entity if it has a self. */
  public boolean test(@Nullable Entity self) {
    turn(self);
    return term.test();
  }

  private void turn(@Nullable Entity self) {
    long id = BoxedValues.id(self);
    program.turn(id, world.access().locate(id));
  }
}
