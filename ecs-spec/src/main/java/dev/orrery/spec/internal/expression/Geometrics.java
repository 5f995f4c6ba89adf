package dev.orrery.spec.internal.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The functions of vectors, and those that measure in the world's space. */
final class Geometrics {
  /** A distance, which needs no square root where it is plainly past what it is compared with. */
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
            Slot[] way = xyz(code, perAxis(code, call, "offset", Expr.emitAll(points, code, no)));
            Val limit = bound.emit(code, no);
            Slot distance =
                code.call(geometry(code, call), "measure", way[0], way[1], way[2], limit.slot());
            code.jumpUnless(comparison.test(code, Val.of(Sort.FLOAT, distance), limit), no);
          });
    }
  }

  private Geometrics() {}

  static void register(Functions table) {
    table.function("vec2(x, y)", call -> vector(call, Sort.VEC2));
    table.function("vec3(x, y, z)", call -> vector(call, Sort.VEC3));
    table.function(
        "length(vector)",
        call ->
            Expr.strict(Sort.FLOAT, List.of(call.vector(0)), (code, v) -> length(code, v.get(0))));
    table.function("dot(a, b)", call -> Expr.strict(Sort.FLOAT, pair(call), Geometrics::dot));
    table.function("normalize(vector)", Geometrics::normalize);
    table.function("offset(from, to)", call -> perAxis(call, pair(call)));
    table.function("confine(point)", call -> perAxis(call, List.of(call.vector(0))));
    table.function("distance(a, b)", call -> new Distance(call, pair(call)));
    table.function("toward(from, to, step)", Geometrics::toward);
    table.function("adjacent()", Geometrics::adjacent);
    table.function("emptyCell()", Geometrics::emptyCell);
  }

  private static Expr vector(Call call, Sort sort) {
    List<Expr> axes = call.all(Sort.FLOAT);
    return new Expr(
        sort, (code, ifNull) -> Val.of(sort, Numbers.slots(Expr.emitAll(axes, code, ifNull))));
  }

  private static List<Expr> pair(Call call) {
    Expr first = call.vector(0);
    return List.of(first, call.of(1, first.sort));
  }

  /** The x, y and z, of which a vec2 has 0. */
  static Slot[] xyz(Code code, Val vector) {
    return new Slot[] {
      vector.part(0), vector.part(1), vector.parts().size() == 3 ? vector.part(2) : code.number(0.0)
    };
  }

  private static Slot length(Code code, Val vector) {
    return code.call(Maths.class, "length", xyz(code, vector));
  }

  private static Slot dot(Code code, List<Val> vectors) {
    return Operators.byAxis(code, "multiply", vectors.get(0).sort(), vectors).parts().stream()
        .reduce((a, b) -> code.call(Maths.class, "add", a, b))
        .orElseThrow();
  }

  private static Expr normalize(Call call) {
    Expr vector = call.vector(0);
    return new Expr(
        vector.sort,
        (code, ifNull) -> {
          Val value = vector.emit(code, ifNull);
          return Operators.byAxis(
              code, "unit", vector.sort, List.of(value, Val.of(Sort.FLOAT, length(code, value))));
        });
  }

  private static Slot geometry(Code code, Call call) {
    return code.handle(call.unit().context.geometry());
  }

  private static Expr perAxis(Call call, List<Expr> points) {
    return new Expr(
        points.get(0).sort,
        (code, ifNull) -> perAxis(code, call, call.name(), Expr.emitAll(points, code, ifNull)));
  }

  /** A method of {@link Geometry} on each axis. */
  private static Val perAxis(Code code, Call call, String method, List<Val> values) {
    Sort sort = values.get(0).sort();
    Slot geometry = geometry(code, call);
    List<Slot> axes = new ArrayList<>();
    for (int axis = 0; axis < sort.kind().parts.size(); axis++) {
      List<Slot> arguments = new ArrayList<>(List.of(code.number(axis)));
      for (Val value : values) {
        arguments.add(value.part(value.sort().isVector() ? axis : 0));
      }
      axes.add(code.call(geometry, method, arguments.toArray(Slot[]::new)));
    }
    return new Val(sort, axes);
  }

  private static Slot measure(Code code, Call call, String method, List<Val> points) {
    Slot[] both =
        Stream.of(xyz(code, points.get(0)), xyz(code, points.get(1)))
            .flatMap(Stream::of)
            .toArray(Slot[]::new);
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
    return Expr.strict(
        position.sort.list(),
        List.of(position),
        (code, values) -> {
          Slot[] at = xyz(code, values.get(0));
          Slot solid = code.number(position.sort.is(Sort.Kind.VEC3));
          return code.call(
              code.handle(call.unit().context), "adjacent", at[0], at[1], at[2], solid);
        });
  }

  private static Expr emptyCell(Call call) {
    Sort sort = onGrid(call, Expr.nullOf(Sort.ENTITY)).sort;
    Function<Code, Slot> draws = Numbers.draws(call);
    return call.conversions()
        .unboxing(
            sort,
            (code, ifNull) ->
                code.call(
                    code.handle(call.unit().context),
                    "emptyCell",
                    draws.apply(code),
                    code.number(sort.is(Sort.Kind.VEC3))));
  }
}
