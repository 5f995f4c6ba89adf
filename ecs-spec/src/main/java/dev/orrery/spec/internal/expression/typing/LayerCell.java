package dev.orrery.spec.internal.expression.typing;

import dev.orrery.ecs.Layer;
import dev.orrery.ecs.internal.access.LayerAccess;
import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.Lattice;
import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.ExpressionException;
import dev.orrery.spec.internal.expression.syntax.Syntax;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/**
 * A type-checked reference to one cell of a layer, such as {@code scent[point]}, for reading or
 * writing. A layer stores one value for each cell of the space.
 */
public final class LayerCell {
  private final Lattice lattice;
  private final Layer layer;
  private final LayerAccess access;
  private final Expr point;
  private final boolean here;

  private LayerCell(Scope scope, String name, Syntax place) {
    Context context = scope.unit.context;
    lattice = context.lattice;
    layer = context.world().getLayers().get(name);
    access = context.world().access().layer(name);
    if (layer.getWidth() != lattice.width || layer.getHeight() != lattice.height) {
      throw new ExpressionException(
          place,
          "The layer %s has %d x %d cells, and the space has not. Give both one size."
              .formatted(name, layer.getWidth(), layer.getHeight()));
    }
    point = scope.fit(place, Sort.VEC2);
    here = point == scope.unit.here;
    scope.unit.uses.reachBeyond("the layer " + name);
  }

  /** Type-checks {@code layer[point]}, or returns null if the syntax does not have that form. */
  public static @Nullable LayerCell of(Scope scope, Syntax syntax) {
    return syntax instanceof Syntax.Call call
            && call.name().equals("_[_]")
            && call.arguments().get(0) instanceof Syntax.Name root
            && !scope.isBound(root.name())
            && scope.unit.context.world().getLayers().contains(root.name())
        ? new LayerCell(scope, root.name(), call.arguments().get(1))
        : null;
  }

  /** Returns the layer's name in the letter case of its declaration. */
  public String name() {
    return layer.getName();
  }

  /** The sort of its value. */
  public Sort sort() {
    return Sort.of(layer.getType());
  }

  /** Returns direct access to the layer's storage. */
  public LayerAccess access() {
    return access;
  }

  /** Whether the index is {@code here}, the cell of the current turn. */
  public boolean isHere() {
    return here;
  }

  /** Writes code that falls through with the number of the cell, or jumps if there is none. */
  public Local emitNumber(Code code, Label ifNull) {
    return number(code, lattice, point.emit(code, ifNull), ifNull);
  }

  Expr read() {
    return new Expr(
        sort(),
        (code, ifNull) -> {
          Local cell = emitNumber(code, ifNull);
          return Val.of(
              sort(),
              code.element(
                  code.cast(
                      code.call(code.handle(access), "array"),
                      sort().kind().parts.get(0).arrayType()),
                  cell));
        });
  }

  /**
   * Emits the point of the cell with this number. If only the number is used later, the JIT
   * compiler removes the coordinates as dead code.
   */
  public static Val point(Code code, Lattice lattice, Local cell) {
    Local width = code.number(lattice.width);
    return new Val(
        Sort.VEC2,
        List.of(
            code.call(Lattice.class, "x", cell, width), code.call(Lattice.class, "y", cell, width)),
        cell);
  }

  /**
   * Emits the number of the cell that contains a point, or a jump if the point is outside the
   * space.
   */
  public static Local number(Code code, Lattice lattice, Val point, Label ifOutside) {
    if (point.cell() != null) {
      return point.cell();
    }
    Local cell = code.call(code.handle(lattice), "cellAt", point.part(0), point.part(1));
    code.jumpIf(code.call(Maths.class, "less", cell, code.number(0)), ifOutside);
    return cell;
  }
}
