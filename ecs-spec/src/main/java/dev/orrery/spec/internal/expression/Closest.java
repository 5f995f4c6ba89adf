package dev.orrery.spec.internal.expression;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/**
 * Turns {@code entities(…).filter(…).minBy(o, distance(p, o.position))}, which would go through all
 * entities for each of them, into a search from the point outwards.
 */
final class Closest {
  private final Unit unit;
  private final Pipeline.Origin origin;
  private final Expr centre;

  private Closest(Unit unit, Pipeline.Origin origin, Expr centre) {
    this.unit = unit;
    this.origin = origin;
    this.centre = centre;
  }

  /** Null unless the list and the key have that form, and neither draws. */
  static @Nullable Closest of(Unit unit, Pipeline list, Lambda key) {
    if (list.origin == null
        || key.draws
        || key.mentions != 1
        || !(key.body instanceof Geometrics.Distance distance)) {
      return null;
    }
    List<Expr> points = distance.points;
    for (int i = 0; i < points.size(); i++) {
      if (points.get(i) instanceof Located place
          && place.owner == key.variable
          && String.join(".", place.path).equalsIgnoreCase(unit.context.space.getPath())) {
        return new Closest(unit, list.origin, points.get(1 - i));
      }
    }
    return null;
  }

  /** Writes a loop that goes through wider and wider lists, until its body has set a flag. */
  void write(Code code, Label ifNull, Slot found, Pipeline.Body body) {
    Slot[] at = Geometrics.xyz(code, centre.emit(code, ifNull));
    Slot widening = code.handle(new Widening(unit.context, origin.group()));
    Slot list = code.call(widening, "first", at[0], at[1], at[2]);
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
