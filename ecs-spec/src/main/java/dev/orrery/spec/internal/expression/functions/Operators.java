package dev.orrery.spec.internal.expression.functions;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Type;
import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Conversions;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.LocatedExpr;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.BoxedValues;
import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.Syntax;
import dev.orrery.spec.internal.expression.typing.Advice;
import dev.orrery.spec.internal.expression.typing.Call;
import dev.orrery.spec.internal.expression.typing.FunctionTable;
import java.util.List;
import org.objectweb.asm.Label;

/**
 * The built-in arithmetic, comparison and logical operators, and the null-handling functions {@code
 * has} and {@code coalesce}.
 */
final class Operators {
  /** Emits a comparison of a value with a bound of the same sort. */
  interface Comparison {
    Local test(Code code, Val value, Val bound);
  }

  private Operators() {}

  static void register(FunctionTable table) {
    table.operator("_+_", call -> arithmetic(call, "add"));
    table.operator("_-_", call -> arithmetic(call, "subtract"));
    table.operator("_*_", call -> arithmetic(call, "multiply"));
    table.operator("_/_", call -> arithmetic(call, "divide"));
    table.operator("_%_", call -> arithmetic(call, "modulo"));
    table.operator(
        "-_",
        call ->
            byAxis(
                "negate",
                List.of(
                    call.scope()
                        .expect(call.argument(0), "a number or a vector", Operators::isNumeric))));
    table.operator("_<_", call -> order(call, "less", false));
    table.operator("_<=_", call -> order(call, "atMost", false));
    table.operator("_>_", call -> order(call, "less", true));
    table.operator("_>=_", call -> order(call, "atMost", true));
    table.operator("_==_", call -> equality(call, true));
    table.operator("_!=_", call -> equality(call, false));
    table.operator("!_", call -> not(call.scope().condition(call.argument(0))));
    table.operator(
        "_&&_",
        call ->
            and(
                call.scope().condition(call.argument(0)),
                call.scope().condition(call.argument(1))));
    table.operator(
        "_||_",
        call ->
            not(
                and(
                    not(call.scope().condition(call.argument(0))),
                    not(call.scope().condition(call.argument(1))))));
    table.operator("_?_:_", Operators::choice);
    table.function("has(value)", call -> has(call.any(0)));
    table.function("coalesce(a, b, ...)", call -> coalesce(call.joined(call.all())));
  }

  static boolean isNumeric(Sort sort) {
    return sort.isNumber() || sort.isVector();
  }

  private static Expr arithmetic(Call call, String operation) {
    Conversions conversions = call.conversions();
    Expr a = conversions.jsonAsNumber(call.any(0));
    Expr b = conversions.jsonAsNumber(call.any(1));
    boolean scales = operation.equals("multiply") || operation.equals("divide");
    if (a.sort.isNumber() && b.sort.isNumber()) {
      Sort sort = operation.equals("divide") ? Sort.FLOAT : requireNonNull(a.sort.join(b.sort));
      Expr right = conversions.widen(b, sort);
      boolean mayDivideByZero = sort.is(Sort.Kind.INT) && operation.equals("modulo");
      return byAxis(
          operation, List.of(conversions.widen(a, sort), mayDivideByZero ? nonZero(right) : right));
    } else if (a.sort.isVector()
        && a.sort.equals(b.sort)
        && !scales
        && !operation.equals("modulo")) {
      return byAxis(operation, List.of(a, b));
    } else if (scales && a.sort.isVector() && b.sort.isNumber()) {
      return byAxis(operation, List.of(a, conversions.widen(b, Sort.FLOAT)));
    } else if (operation.equals("multiply") && a.sort.isNumber() && b.sort.isVector()) {
      return byAxis(operation, List.of(conversions.widen(a, Sort.FLOAT), b));
    } else if (operation.equals("add")
        && a.sort.kind() == b.sort.kind()
        && (a.sort.is(Sort.Kind.STRING) || a.sort.is(Sort.Kind.LIST))) {
      List<Expr> both = call.joined(List.of(a, b));
      String method = a.sort.is(Sort.Kind.STRING) ? "join" : "concat";
      return Expr.strict(
          both.get(0).sort,
          both,
          (code, v) ->
              code.call(
                  BoxedValues.class,
                  method,
                  conversions.work(code),
                  v.get(0).slot(),
                  v.get(1).slot()));
    }
    String hint =
        a.sort.is(Sort.Kind.STRING) || b.sort.is(Sort.Kind.STRING)
            ? " To join text, use string(...) on the other."
            : a.sort.isVector() && b.sort.isVector() && scales
                ? " Use dot(a, b), or work axis by axis."
                : Advice.between(a.sort, b.sort);
    throw call.wrong(
        "Cannot use %s on %s and %s.%s"
            .formatted(symbol(call), a.sort.describe(), b.sort.describe(), hint));
  }

  private static String symbol(Call call) {
    return call.name().replace("_", "");
  }

  private static Expr nonZero(Expr divisor) {
    return new Expr(
        Sort.INT,
        (code, ifNull) -> {
          Val value = divisor.emit(code, ifNull);
          code.jumpIf(code.call(Maths.class, "equal", value.slot(), code.number(0L)), ifNull);
          return value;
        });
  }

  /**
   * Returns an expression that applies a {@link Maths} method to each axis. A scalar operand is
   * used for every axis.
   */
  static Expr byAxis(String method, List<Expr> operands) {
    Sort sort =
        operands.stream()
            .map(operand -> operand.sort)
            .filter(Sort::isVector)
            .findFirst()
            .orElse(operands.get(0).sort);
    return new Expr(
        sort,
        (code, ifNull) -> Val.byAxis(code, method, sort, Expr.emitAll(operands, code, ifNull)));
  }

  private static Expr order(Call call, String method, boolean swapped) {
    int drawsBefore = call.unit().uses.draws;
    List<Expr> sides = call.all().stream().map(call.conversions()::jsonAsNumber).toList();
    Sort sort = sides.get(0).sort.join(sides.get(1).sort);
    if (sort == null || !(sort.isNumber() || sort.is(Sort.Kind.STRING))) {
      throw call.wrong(
              "Cannot use %s on %s and %s: it compares numbers or strings."
                  .formatted(
                      symbol(call), sides.get(0).sort.describe(), sides.get(1).sort.describe()))
          .advising(
              sides.get(0).sort.is(Sort.Kind.BOOL)
                  ? " For a range, write a < b && b < c."
                  : Advice.about(sides.get(0).sort));
    }
    // A list needs to be counted only until the count exceeds the number that it is compared with.
    if (sides.get(0) instanceof ListSize count
        && count.mayStopEarly(call.unit().uses.draws != drawsBefore)
        && sides.get(1).sort.isNumber()) {
      return count.against(
          sides.get(1), (code, found, bound) -> compare(code, call, method, swapped, found, bound));
    }
    if (sides.get(0) instanceof VectorFunctions.Distance distance) {
      Expr bound = call.conversions().widen(sides.get(1), Sort.FLOAT);
      return distance.against(
          bound, (code, found, limit) -> compare(code, call, method, swapped, found, limit));
    }
    List<Expr> both = call.joined(sides);
    return Expr.condition(
        (code, no) -> {
          List<Val> values = Expr.emitAll(both, code, no);
          code.jumpUnless(compare(code, call, method, swapped, values.get(0), values.get(1)), no);
        });
  }

  private static Local compare(Code code, Call call, String method, boolean swapped, Val a, Val b) {
    return compare(code, call.conversions(), method, swapped ? b : a, swapped ? a : b);
  }

  /**
   * Emits a comparison of two numbers or two strings. The method is "less", "atMost" or "equal".
   */
  static Local compare(Code code, Conversions conversions, String method, Val a, Val b) {
    if (a.sort().isNumber()) {
      return code.call(Maths.class, method, a.slot(), b.slot());
    }
    return code.call(
        Maths.class,
        method,
        code.call(BoxedValues.class, "compare", conversions.work(code), a.slot(), b.slot()),
        code.number(0L));
  }

  private static Expr equality(Call call, boolean equal) {
    Expr a = call.any(0);
    // A bare word beside a string is most often text whose quotes are missing.
    boolean text = a.sort.is(Sort.Kind.STRING) && call.argument(1) instanceof Syntax.Name;
    Expr b = text ? call.of(1, Sort.STRING) : call.any(1);
    if (isNull(call.argument(0)) || isNull(call.argument(1))) {
      Expr present = isPresent(isNull(call.argument(0)) ? b : a);
      return equal ? not(present) : present;
    }
    List<Expr> both = call.joined(List.of(a, b));
    Expr test =
        Expr.condition(
            (code, no) -> {
              List<Val> values = Expr.emitAll(both, code, no);
              Local same = equal(code, call.conversions(), values.get(0), values.get(1));
              code.jumpUnless(equal ? same : code.call(Maths.class, "not", same), no);
            });
    if (!both.get(0).sort.is(Sort.Kind.INT)) {
      return test;
    }
    return new Expr(Sort.BOOL, test::emit) {
      @Override
      public Local bit(Code code, Label ifNull) {
        Local differs =
            code.call(
                Maths.class,
                "differenceBit",
                NumberFunctions.slots(Expr.emitAll(both, code, ifNull)));
        return equal ? code.call(Maths.class, "subtract", code.number(1L), differs) : differs;
      }
    };
  }

  private static boolean isNull(Syntax syntax) {
    return syntax instanceof Syntax.Literal literal && literal.value() == null;
  }

  static Local equal(Code code, Conversions conversions, Val a, Val b) {
    if (a.sort().kind().parts.contains(Object.class)) {
      return code.call(
          BoxedValues.class,
          a.sort().is(Sort.Kind.STRING) ? "sameText" : "equal",
          conversions.work(code),
          a.slot(),
          b.slot());
    }
    int compared = a.sort().is(Sort.Kind.ENTITY) ? 1 : a.parts().size();
    return code.succeeds(
        differs -> {
          for (int i = 0; i < compared; i++) {
            code.jumpUnless(code.call(Maths.class, "equal", a.part(i), b.part(i)), differs);
          }
        });
  }

  static Expr not(Expr operand) {
    return Expr.strict(
        Sort.BOOL,
        List.of(),
        (code, none) ->
            code.call(Maths.class, "not", code.succeeds(no -> operand.require(code, no))));
  }

  private static Expr and(Expr a, Expr b) {
    return Expr.condition(
        (code, no) -> {
          a.require(code, no);
          b.require(code, no);
        });
  }

  private static Expr isPresent(Expr value) {
    return Expr.condition(value::emit);
  }

  private static Expr has(Expr value) {
    boolean tag = value instanceof LocatedExpr located && located.type.getKind() == Type.Kind.TAG;
    return tag ? Expr.condition(value::require) : isPresent(value);
  }

  private static Expr choice(Call call) {
    Expr condition = call.scope().condition(call.argument(0));
    List<Expr> branches = call.joined(List.of(call.any(1), call.any(2)));
    Sort sort = branches.get(0).sort;
    return new Expr(
        sort,
        (code, ifNull) -> {
          Val result = code.variable(sort);
          Label otherwise = new Label();
          Label done = new Label();
          condition.require(code, otherwise);
          code.assign(result, branches.get(0).emit(code, ifNull));
          code.jump(done);
          code.place(otherwise);
          code.assign(result, branches.get(1).emit(code, ifNull));
          code.place(done);
          return result;
        });
  }

  private static Expr coalesce(List<Expr> choices) {
    Sort sort = choices.get(0).sort;
    return new Expr(
        sort,
        (code, ifNull) -> {
          Val result = code.variable(sort);
          Label done = new Label();
          for (Expr choice : choices) {
            Label next = new Label();
            code.assign(result, choice.emit(code, next));
            code.jump(done);
            code.place(next);
          }
          code.jump(ifNull);
          code.place(done);
          return result;
        });
  }
}
