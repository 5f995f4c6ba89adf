package dev.orrery.spec.internal.expression;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.internal.access.WorldAccess;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.runtime.Program;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.expression.typing.InPlaceLoop;
import dev.orrery.spec.internal.expression.typing.Term;
import dev.orrery.spec.internal.expression.typing.Unit;
import dev.orrery.spec.internal.expression.typing.Uses;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A compiled filter over a group of entities, with optional column expressions to evaluate for each
 * match. The conditions are compiled twice: as a loop over the group's arrays, and as a test of a
 * single entity.
 */
public final class Selector {
  private final WorldAccess world;
  private final Group group;
  private final Unit unit;
  private final InPlaceLoop inPlaceLoop;
  private final Term condition;
  private final List<Term> columns;
  private final Program program;
  private final int viewerSlot;
  private boolean usesViewer;

  /**
   * Compiles the conditions and the columns.
   *
   * @param with the components that every member of the group has
   * @param hasViewer whether the expressions may name the entity {@code viewer}
   */
  public Selector(
      Context context,
      Group group,
      List<String> with,
      List<Expression> where,
      List<Expression> columns,
      boolean hasViewer) {
    this.world = context.world().access();
    this.group = group;
    this.unit = new Unit(context, true);
    this.viewerSlot = hasViewer ? unit.takeEntity("viewer", () -> usesViewer = true) : -1;
    List<Expr> tests =
        where.stream().map(one -> unit.scope().condition(one).inline().expr).toList();
    this.condition =
        unit.term(Expr.condition((code, no) -> tests.forEach(test -> test.require(code, no))));
    this.inPlaceLoop =
        unit.inPlaceLoop(
            with.stream()
                .filter(unit.reads::isComponent)
                .map(name -> world.accessor(name).getName())
                .toList());
    inPlaceLoop.where(condition);
    inPlaceLoop.listMatches();
    this.columns = columns.stream().map(unit.scope()::any).toList();
    this.program = unit.link();
  }

  /** Returns what the conditions and columns read. */
  public Uses uses() {
    return unit.uses;
  }

  /** Whether its results may differ from one viewer to another. */
  public boolean usesViewer() {
    return usesViewer;
  }

  /**
   * Selects the random stream and reloads resources. Call it before evaluating, and again whenever
   * the world has changed.
   */
  public void begin(long stream) {
    program.begin(stream);
  }

  public void setViewer(Entity viewer) {
    program.setVariable(viewerSlot, viewer);
  }

  /** Returns the sorted ids of all members that pass the conditions. */
  public long[] matches() {
    return inPlaceLoop.matches(group);
  }

  /** Whether a member of the group passes. */
  public boolean test(long id) {
    program.turn(id, world.locate(id));
    return condition.test();
  }

  /**
   * Evaluates the columns for these entities, and returns the boxed values indexed by column and
   * then by row.
   */
  public @Nullable Object[][] columns(long[] ids) {
    unit.work().keep((long) ids.length * columns.size());
    @Nullable Object[][] values = new Object[columns.size()][ids.length];
    for (int row = 0; row < ids.length; row++) {
      program.turn(ids[row], world.locate(ids[row]));
      for (int column = 0; column < values.length; column++) {
        values[column][row] = columns.get(column).value();
      }
    }
    return values;
  }
}
