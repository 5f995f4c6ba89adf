package dev.orrery.spec.internal.expression.functions;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.Pipeline;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.CellsInReach;
import dev.orrery.spec.internal.expression.runtime.Lattice;
import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.Syntax;
import dev.orrery.spec.internal.expression.typing.Call;
import dev.orrery.spec.internal.expression.typing.FunctionTable;
import dev.orrery.spec.internal.expression.typing.LayerCell;
import dev.orrery.spec.internal.expression.typing.Unit;
import java.util.List;
import java.util.Objects;
import org.objectweb.asm.Label;

/** The built-in functions for the cells of a space: {@code cells} and {@code spaceSize}. */
final class CellFunctions {
  private CellFunctions() {}

  static void register(FunctionTable table) {
    table.function("cells([point], [radius])", CellFunctions::cells);
    table.function("spaceSize()", CellFunctions::spaceSize);
  }

  static Lattice lattice(Call call) {
    Lattice lattice = call.unit().context.lattice;
    try {
      lattice.checkHasCells(call.name() + "()");
    } catch (WorldException e) {
      throw call.wrong(String.valueOf(e.getMessage()));
    }
    call.unit().uses.reachBeyond(call.name());
    return lattice;
  }

  private static Expr spaceSize(Call call) {
    List<Double> size = call.unit().context.geometry().getSize();
    if (size.isEmpty()) {
      throw call.wrong("The space has no size. Give the world space: {size: [w, h]}.");
    }
    Sort sort = size.size() == 2 ? Sort.VEC2 : Sort.VEC3;
    return new Expr(
        sort,
        (code, ifNull) ->
            new Val(
                sort, size.stream().map(length -> code.constant(length, double.class)).toList()));
  }

  private static Expr cells(Call call) {
    if (call.arity() == 1) {
      throw call.wrong("Expected cells() or cells(point, radius), but got 1 argument.");
    }
    Lattice lattice = lattice(call);
    if (call.arity() == 2) {
      boolean touching =
          call.argument(1) instanceof Syntax.Literal literal && Objects.equals(literal.value(), 1L);
      return around(call.unit(), call.of(0, Sort.VEC2), call.of(1, Sort.FLOAT), touching);
    }
    call.unit().uses.scans++;
    return new Pipeline(
        call.conversions(),
        Sort.VEC2,
        (code, ifNull, body) -> {
          Label done = new Label();
          code.count(
              code.number(0),
              code.number(lattice.size()),
              (cell, next) -> {
                code.call(call.conversions().work(code), "visit", code.number(1L));
                body.accept(LayerCell.point(code, lattice, cell), next, done);
              });
          code.place(done);
        });
  }

  /**
   * Returns the cells within a radius of a point, excluding its own cell. If only touching cells
   * are wanted, the loop is unrolled for cells away from the edges.
   */
  static Pipeline around(Unit unit, Expr centre, Expr radius, boolean touching) {
    Lattice lattice = unit.context.lattice;
    return new Pipeline(
        unit.conversions,
        Sort.VEC2,
        (code, ifNull, body) -> {
          Local cell = LayerCell.number(code, lattice, centre.emit(code, ifNull), ifNull);
          Local reach = radius.emit(code, ifNull).slot();
          Label done = new Label();
          boolean outer = unit.unrolling;
          if (touching && lattice.neighbours != 6 && lattice.width > 2 && !outer) {
            unit.unrolling = true;
            writeOut(code, unit, cell, body, done);
          }
          Local surroundings = code.handle(new CellsInReach(lattice, unit.work()));
          Local count = code.call(surroundings, "find", cell, reach);
          Local cells = code.cast(code.call(surroundings, "cells"), int[].class);
          code.count(
              code.number(0),
              count,
              (index, next) ->
                  body.accept(
                      LayerCell.point(code, lattice, code.element(cells, index)), next, done));
          code.place(done);
          unit.unrolling = outer;
        });
  }

  private static void writeOut(Code code, Unit unit, Local centre, Pipeline.Body body, Label done) {
    Lattice lattice = unit.context.lattice;
    Label atEdge = new Label();
    code.jumpUnless(
        code.call(
            Lattice.class,
            "isInland",
            centre,
            code.number(lattice.width),
            code.number(lattice.height)),
        atEdge);
    boolean corners = lattice.geometry.isGrid() && lattice.neighbours == 8;
    code.call(unit.conversions.work(code), "visit", code.number(corners ? 8L : 4L));
    for (int dy = -1; dy <= 1; dy++) {
      for (int dx = -1; dx <= 1; dx++) {
        if ((dx == 0) != (dy == 0) || (corners && dx != 0)) {
          int mark = code.mark();
          Label next = new Label();
          body.accept(
              LayerCell.point(
                  code,
                  lattice,
                  code.call(Maths.class, "add", centre, code.number(dy * lattice.width + dx))),
              next,
              done);
          code.place(next);
          code.keepOnly(mark, Val.of(Sort.NULL));
        }
      }
    }
    code.jump(done);
    code.place(atEdge);
  }
}
