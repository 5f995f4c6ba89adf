package dev.orrery.spec.internal.expression.functions;

import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.LocatedExpr;
import dev.orrery.spec.internal.expression.codegen.Pipeline;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.typing.Lambda;
import dev.orrery.spec.internal.expression.typing.Unit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/**
 * Compiles {@code entities(…).filter(…).minBy(o, distance(p, o.position))} as a spatial search
 * outwards from the point. Without this optimisation, every entity that evaluates it would scan the
 * whole group.
 */
final class NearestSearch {
  private final Unit unit;
  private final Pipeline.Origin origin;
  private final Expr centre;

  private NearestSearch(Unit unit, Pipeline.Origin origin, Expr centre) {
    this.unit = unit;
    this.origin = origin;
    this.centre = centre;
  }

  /**
   * Returns the optimised search, or null if the list and the key do not have that form or either
   * draws random numbers.
   */
  static @Nullable NearestSearch of(Unit unit, Pipeline list, Lambda key) {
    if (list.origin == null
        || key.draws
        || key.mentions != 1
        || !(key.body instanceof VectorFunctions.Distance distance)) {
      return null;
    }
    List<Expr> points = distance.points;
    for (int i = 0; i < points.size(); i++) {
      if (points.get(i) instanceof LocatedExpr place
          && place.owner == key.variable
          && String.join(".", place.path).equalsIgnoreCase(unit.context.space.getPath())) {
        return new NearestSearch(unit, list.origin, points.get(1 - i));
      }
    }
    return null;
  }

  /**
   * Emits a loop over the results of wider and wider searches. It ends after the first search in
   * which the body sets {@code found}.
   */
  void write(Code code, Label ifNull, Local found, Pipeline.Body body) {
    Local[] at = VectorFunctions.xyz(code, centre.emit(code, ifNull));
    Local widening = code.handle(new ExpandingSearch(unit.context, origin.group()));
    Local list = code.call(widening, "first", at[0], at[1], at[2]);
    Expr current =
        new Expr(Sort.ENTITY.list(), true, (same, never) -> Val.of(Sort.ENTITY.list(), list));
    Label again = new Label();
    Label done = new Label();
    code.place(again);
    origin.filters().apply(Pipeline.of(unit.conversions, current).loop).write(code, ifNull, body);
    code.jumpIf(found, done);
    code.assign(list, code.call(widening, "wider"));
    code.jumpIfNull(list, done);
    code.jump(again);
    code.place(done);
  }
}
