package dev.orrery.spec.internal.expression.functions;

import dev.orrery.ecs.Geometry;
import dev.orrery.ecs.Space;
import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.AdjacentCells;
import dev.orrery.spec.internal.expression.runtime.Lattice;
import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.typing.Call;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.expression.typing.FunctionTable;
import dev.orrery.spec.internal.expression.typing.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.objectweb.asm.Label;

/** The built-in functions for vectors, and for distances and movement in the world's space. */
final class VectorFunctions {
  /**
   * A {@code distance} call. When it is compared with a bound, the square root is skipped if the
   * distance is clearly greater.
   */
  static final class Distance extends Expr {
    private final Call call;
    final List<Expr> points;

    private Distance(Call call, List<Expr> points) {
      super(
          Sort.FLOAT,
          (code, ifNull) ->
              Val.of(
                  Sort.FLOAT, measure(code, call, "distance", Expr.emitAll(points, code, ifNull))));
      this.call = call;
      this.points = points;
    }

    Expr against(Expr bound, Operators.Comparison comparison) {
      return Expr.condition(
          (code, no) -> {
            Local[] way = xyz(code, offset(code, call, Expr.emitAll(points, code, no)));
            Val limit = bound.emit(code, no);
            Local distance =
                code.call(geometry(code, call), "measure", way[0], way[1], way[2], limit.slot());
            code.jumpUnless(comparison.test(code, Val.of(Sort.FLOAT, distance), limit), no);
          });
    }
  }

  /**
   * An {@code adjacent()} call, which lists the cells around self. Away from the edges of a 2D
   * grid, one can be picked without building the list.
   */
  static final class Adjacent extends Expr {
    private final Context context;
    private final Expr position;

    private Adjacent(Context context, Expr position) {
      super(
          position.sort.list(),
          (code, ifNull) -> {
            Local[] at = xyz(code, position.emit(code, ifNull));
            Local solid = code.number(position.sort.is(Sort.Kind.VEC3));
            return Val.of(
                position.sort.list(),
                code.call(code.handle(context), "adjacent", at[0], at[1], at[2], solid));
          });
      this.context = context;
      this.position = position;
    }

    /**
     * Returns a faster equivalent of {@code fromList}, the expression that picks a cell from the
     * built list. Both use the same random draws.
     */
    Expr pick(Function<Code, Local> draws, Expr fromList) {
      if (position.sort.is(Sort.Kind.VEC3)) {
        return fromList;
      }
      return new Expr(
          Sort.VEC2,
          (code, ifNull) -> {
            Val cell = code.variable(Sort.VEC2);
            Val at = position.emit(code, ifNull);
            Label atEdge = new Label();
            Label done = new Label();
            code.jumpUnless(
                code.call(code.handle(context), "isInland", at.part(0), at.part(1)), atEdge);
            Local index = code.call(draws.apply(code), "below", code.number(AdjacentCells.SIZE));
            code.assign(cell.part(0), code.call(AdjacentCells.class, "x", at.part(0), index));
            code.assign(cell.part(1), code.call(AdjacentCells.class, "y", at.part(1), index));
            code.jump(done);
            code.place(atEdge);
            code.assign(cell, fromList.emit(code, ifNull));
            code.place(done);
            return cell;
          });
    }
  }

  private VectorFunctions() {}

  static void register(FunctionTable table) {
    table.function("vec2(x, y)", call -> vector(call, Sort.VEC2));
    table.function("vec3(x, y, z)", call -> vector(call, Sort.VEC3));
    table.function(
        "length(vector)",
        call ->
            Expr.strict(Sort.FLOAT, List.of(call.vector(0)), (code, v) -> length(code, v.get(0))));
    table.function("dot(a, b)", call -> Expr.strict(Sort.FLOAT, pair(call), VectorFunctions::dot));
    table.function("normalize(vector)", VectorFunctions::normalize);
    table.function("offset(from, to)", VectorFunctions::offset);
    table.function("confine(point)", VectorFunctions::confine);
    table.function("rotate(vector, angle)", VectorFunctions::rotate);
    table.function("distance(a, b)", VectorFunctions::distance);
    table.function("toward(from, to, step)", VectorFunctions::toward);
    table.function("adjacent()", VectorFunctions::adjacent);
    table.function("emptyCell([component], ...)", VectorFunctions::emptyCell);
  }

  private static Expr vector(Call call, Sort sort) {
    List<Expr> axes = call.all(Sort.FLOAT);
    return new Expr(
        sort,
        (code, ifNull) -> Val.of(sort, NumberFunctions.slots(Expr.emitAll(axes, code, ifNull))));
  }

  private static List<Expr> pair(Call call) {
    Expr first = call.vector(0);
    return List.of(first, call.of(1, first.sort));
  }

  /** Returns the x, y and z of a vector. The z of a vec2 is 0. */
  static Local[] xyz(Code code, Val vector) {
    return new Local[] {
      vector.part(0), vector.part(1), vector.parts().size() == 3 ? vector.part(2) : code.number(0.0)
    };
  }

  private static Local length(Code code, Val vector) {
    return code.call(Maths.class, "length", xyz(code, vector));
  }

  private static Local dot(Code code, List<Val> vectors) {
    return Val.byAxis(code, "multiply", vectors.get(0).sort(), vectors).parts().stream()
        .reduce((a, b) -> code.call(Maths.class, "add", a, b))
        .orElseThrow();
  }

  private static Expr rotate(Call call) {
    List<Expr> operands = List.of(call.of(0, Sort.VEC2), call.of(1, Sort.FLOAT));
    return new Expr(
        Sort.VEC2,
        (code, ifNull) -> {
          List<Val> values = Expr.emitAll(operands, code, ifNull);
          Local x = values.get(0).part(0);
          Local y = values.get(0).part(1);
          Local cos = code.call(StrictMath.class, "cos", values.get(1).slot());
          Local sin = code.call(StrictMath.class, "sin", values.get(1).slot());
          return Val.of(
              Sort.VEC2,
              code.call(Maths.class, "turned", x, code.call(Maths.class, "negate", y), cos, sin),
              code.call(Maths.class, "turned", y, x, cos, sin));
        });
  }

  private static Expr distance(Call call) {
    Lattice lattice = call.unit().context.lattice;
    if (lattice.neighbours == 8) {
      return new Distance(call, pair(call));
    }
    return Expr.strict(
        Sort.FLOAT,
        call.all(Sort.VEC2),
        (code, points) ->
            code.call(
                code.handle(lattice),
                "distance",
                points.stream().flatMap(point -> point.parts().stream()).toArray(Local[]::new)));
  }

  private static Expr normalize(Call call) {
    Expr vector = call.vector(0);
    return new Expr(
        vector.sort,
        (code, ifNull) -> {
          Val value = vector.emit(code, ifNull);
          return Val.byAxis(
              code, "unit", vector.sort, List.of(value, Val.of(Sort.FLOAT, length(code, value))));
        });
  }

  private static Local geometry(Code code, Call call) {
    return code.handle(call.unit().context.geometry());
  }

  private static Expr offset(Call call) {
    List<Expr> points = pair(call);
    return new Expr(
        points.get(0).sort,
        (code, ifNull) -> offset(code, call, Expr.emitAll(points, code, ifNull)));
  }

  /**
   * Emits the offset from one point to another. Which axes wrap is known at compile time, so the
   * code does not test for it.
   */
  private static Val offset(Code code, Call call, List<Val> points) {
    Geometry geometry = call.unit().context.geometry();
    List<Double> periods = geometry.isWrapping() ? geometry.getSize() : List.of();
    List<Local> axes = new ArrayList<>();
    for (int axis = 0; axis < points.get(0).parts().size(); axis++) {
      Local from = points.get(0).part(axis);
      Local to = points.get(1).part(axis);
      axes.add(
          axis < periods.size()
              ? code.call(Geometry.class, "wrappedOffset", code.number(periods.get(axis)), from, to)
              : code.call(Maths.class, "subtract", to, from));
    }
    return new Val(points.get(0).sort(), axes);
  }

  private static Expr confine(Call call) {
    Expr point = call.vector(0);
    return new Expr(
        point.sort,
        (code, ifNull) -> perAxis(code, call, "confine", List.of(point.emit(code, ifNull))));
  }

  /** Emits a call of a {@link Geometry} method for each axis. */
  private static Val perAxis(Code code, Call call, String method, List<Val> values) {
    Sort sort = values.get(0).sort();
    Local geometry = geometry(code, call);
    List<Local> axes = new ArrayList<>();
    for (int axis = 0; axis < sort.kind().parts.size(); axis++) {
      List<Local> arguments = new ArrayList<>(List.of(code.number(axis)));
      for (Val value : values) {
        arguments.add(value.part(value.sort().isVector() ? axis : 0));
      }
      axes.add(code.call(geometry, method, arguments.toArray(Local[]::new)));
    }
    return new Val(sort, axes);
  }

  private static Local measure(Code code, Call call, String method, List<Val> points) {
    Local[] both =
        Stream.of(xyz(code, points.get(0)), xyz(code, points.get(1)))
            .flatMap(Stream::of)
            .toArray(Local[]::new);
    return code.call(geometry(code, call), method, both);
  }

  private static Expr toward(Call call) {
    List<Expr> operands = new ArrayList<>(pair(call));
    operands.add(call.of(2, Sort.FLOAT));
    return new Expr(
        operands.get(0).sort,
        (code, ifNull) -> {
          List<Val> values = Expr.emitAll(operands, code, ifNull);
          values.add(Val.of(Sort.FLOAT, measure(code, call, "straightDistance", values)));
          return perAxis(code, call, "toward", values);
        });
  }

  private static Expr onGrid(Call call, Expr entity) {
    if (!call.unit().context.geometry().isGrid()) {
      throw call.wrong(
          call.name() + "() needs a grid. Give the world space: {size: [w, h], grid: true}.");
    }
    call.unit().uses.reachBeyond(call.name());
    return call.unit().reads.position(entity, call.syntax());
  }

  private static Expr adjacent(Call call) {
    Expr position = onGrid(call, call.unit().reads.self(call.syntax(), "adjacent()"));
    return call.unit().context.lattice.neighbours == 8
        ? new Adjacent(call.unit().context, position)
        : CellFunctions.around(call.unit(), position, Scope.literal(1.0), true);
  }

  private static Expr emptyCell(Call call) {
    Sort sort = onGrid(call, Expr.nullOf(Sort.ENTITY)).sort;
    Context context = call.unit().context;
    Space taken =
        call.arity() == 0
            ? context.space
            : context.space.among(context.world().group(EntityFunctions.names(call)));
    Function<Code, Local> draws = NumberFunctions.draws(call);
    return call.conversions()
        .unboxing(
            sort,
            (code, ifNull) ->
                code.call(
                    code.handle(context),
                    "emptyCell",
                    code.handle(taken),
                    draws.apply(code),
                    code.number(sort.is(Sort.Kind.VEC3))));
  }
}
