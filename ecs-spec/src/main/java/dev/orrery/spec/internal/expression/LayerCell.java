package dev.orrery.spec.internal.expression;

import dev.orrery.ecs.Layer;
import dev.orrery.ecs.internal.access.LayerAccess;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/** One cell of a layer, as {@code scent[point]} names it for reading or for writing. */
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
      throw new Mistake(
          place,
          "The layer %s has %d x %d cells, and the space has not. Give both one size."
              .formatted(name, layer.getWidth(), layer.getHeight()));
    }
    point = scope.fit(place, Sort.VEC2);
    here = point == scope.unit.here;
    scope.unit.uses.reachBeyond("the layer " + name);
  }

  /** Null unless the syntax has that form. */
  static @Nullable LayerCell of(Scope scope, Syntax syntax) {
    return syntax instanceof Syntax.Call call
            && call.name().equals("_[_]")
            && call.arguments().get(0) instanceof Syntax.Name root
            && !scope.isBound(root.name())
            && scope.unit.context.world().getLayers().contains(root.name())
        ? new LayerCell(scope, root.name(), call.arguments().get(1))
        : null;
  }

  /** The layer's name, as first spelled. */
  public String name() {
    return layer.getName();
  }

  /** The sort of its value. */
  public Sort sort() {
    return Sort.of(layer.getType());
  }

  /** The way to its layer. */
  public LayerAccess access() {
    return access;
  }

  /** Whether it is written as the cell whose turn it is. */
  public boolean isHere() {
    return here;
  }

  /** Writes code that falls through with the number of the cell, or jumps if there is none. */
  public Slot emitNumber(Code code, Label ifNull) {
    return Cells.number(code, lattice, point.emit(code, ifNull), ifNull);
  }

  Expr read() {
    return new Expr(
        sort(),
        (code, ifNull) -> {
          Slot cell = emitNumber(code, ifNull);
          return Val.of(
              sort(),
              code.element(
                  code.cast(
                      code.call(code.handle(access), "array"),
                      sort().kind().parts.get(0).arrayType()),
                  cell));
        });
  }
}
