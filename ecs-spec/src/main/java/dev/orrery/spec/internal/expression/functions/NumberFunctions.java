package dev.orrery.spec.internal.expression.functions;

import dev.orrery.ecs.internal.Draws;
import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.BoxedValues;
import dev.orrery.spec.internal.expression.runtime.DiscreteDistributions;
import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.typing.Call;
import dev.orrery.spec.internal.expression.typing.FunctionTable;
import dev.orrery.spec.internal.expression.typing.Uses;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The built-in functions for numbers, strings and random draws. */
final class NumberFunctions {
  private NumberFunctions() {}

  static void register(FunctionTable table) {
    for (String usage :
        List.of(
            "sqrt(x)",
            "pow(x, y)",
            "exp(x)",
            "log(x)",
            "sin(x)",
            "cos(x)",
            "tan(x)",
            "tanh(x)",
            "asin(x)",
            "acos(x)",
            "log10(x)",
            "atan2(y, x)")) {
      table.function(
          usage,
          call ->
              Expr.strict(
                  Sort.FLOAT,
                  call.all(Sort.FLOAT),
                  (code, values) -> code.call(StrictMath.class, call.name(), slots(values))));
    }
    table.function("degrees(radians)", call -> Operators.byAxis("degrees", call.all(Sort.FLOAT)));
    table.function("radians(degrees)", call -> Operators.byAxis("radians", call.all(Sort.FLOAT)));
    table.function("abs(x)", call -> Operators.byAxis("abs", List.of(call.number(0))));
    table.function("sign(x)", call -> Operators.byAxis("sign", List.of(call.number(0))));
    table.function("div(a, b)", NumberFunctions::divide);
    table.function("min(a, b, ...)", NumberFunctions::extreme);
    table.function("max(a, b, ...)", NumberFunctions::extreme);
    table.function("clamp(value, a, b)", call -> Operators.byAxis("clamp", numeric(call, 3)));
    table.function("lerp(a, b, t)", NumberFunctions::lerp);
    table.function("floor(x)", call -> whole(call, "floor"));
    table.function("ceil(x)", call -> whole(call, "ceil"));
    table.function("round(x)", call -> whole(call, "round"));
    table.function("int(x)", call -> whole(call, "truncate"));
    table.function(
        "float(x)",
        call ->
            Expr.strict(Sort.FLOAT, call.all(Sort.FLOAT), (code, values) -> values.get(0).slot()));
    table.function("string(x)", NumberFunctions::string);

    table.method(
        Sort.Kind.STRING, "size()", (call, text) -> ofText(call, "length", Sort.INT, text));
    for (String name : List.of("contains", "startsWith", "endsWith")) {
      table.method(
          Sort.Kind.STRING, name + "(text)", (call, text) -> ofText(call, name, Sort.BOOL, text));
    }

    table.function("random([from], [to])", NumberFunctions::random);
    table.function("randomInt(from, to)", call -> draw(call, Sort.INT, Sort.INT));
    table.function("normal(mean, sd)", call -> draw(call, Sort.FLOAT, Sort.FLOAT));
    table.function("exponential(rate)", call -> draw(call, Sort.FLOAT, Sort.FLOAT));
    table.function("chance(p)", call -> draw(call, Sort.FLOAT, Sort.BOOL));
    table.function("poisson(mean)", call -> count(call, call.all(Sort.FLOAT)));
    table.function(
        "binomial(n, p)",
        call -> count(call, List.of(call.of(0, Sort.INT), call.of(1, Sort.FLOAT))));
  }

  static Local[] slots(List<Val> values, Local... before) {
    return Stream.concat(Stream.of(before), values.stream().map(Val::slot)).toArray(Local[]::new);
  }

  private static Expr extreme(Call call) {
    List<Expr> numbers =
        call.joined(IntStream.range(0, call.arity()).mapToObj(call::number).toList());
    Sort sort = numbers.get(0).sort;
    return new Expr(
        sort,
        (code, ifNull) ->
            Expr.emitAll(numbers, code, ifNull).stream()
                .reduce((a, b) -> Val.byAxis(code, call.name(), sort, List.of(a, b)))
                .orElseThrow());
  }

  /**
   * Type-checks the first {@code count} arguments. Numbers are converted to a common sort. If the
   * first is a vector, the others must be vectors of the same sort or numbers, which become floats.
   */
  private static List<Expr> numeric(Call call, int count) {
    Expr first =
        call.scope().expect(call.argument(0), "a number or a vector", Operators::isNumeric);
    List<Expr> all = new ArrayList<>(List.of(first));
    for (int i = 1; i < count; i++) {
      Expr next =
          call.scope()
              .expect(
                  call.argument(i),
                  first.sort.isVector() ? first.sort.describe() + " or a number" : "a number",
                  sort -> sort.isNumber() || sort.equals(first.sort));
      all.add(
          first.sort.isVector() && next.sort.isNumber()
              ? call.conversions().widen(next, Sort.FLOAT)
              : next);
    }
    return first.sort.isVector() ? all : call.joined(all);
  }

  private static Expr lerp(Call call) {
    Stream<Expr> ends =
        numeric(call, 2).stream()
            .map(end -> end.sort.isVector() ? end : call.conversions().widen(end, Sort.FLOAT));
    return Operators.byAxis(
        "lerp", Stream.concat(ends, Stream.of(call.of(2, Sort.FLOAT))).toList());
  }

  private static Expr whole(Call call, String method) {
    Expr number = call.number(0);
    return new Expr(
        Sort.INT,
        (code, ifNull) -> {
          Val value = number.emit(code, ifNull);
          if (number.sort.is(Sort.Kind.INT)) {
            return value;
          }
          code.jumpIf(code.call(Double.class, "isNaN", value.slot()), ifNull);
          return Val.of(Sort.INT, code.call(Maths.class, method, value.slot()));
        });
  }

  private static Expr divide(Call call) {
    List<Expr> operands = call.joined(List.of(call.number(0), call.number(1)));
    return new Expr(
        Sort.INT,
        (code, ifNull) -> {
          Local[] both = slots(Expr.emitAll(operands, code, ifNull));
          code.jumpUnless(code.call(Maths.class, "hasQuotient", both), ifNull);
          return Val.of(Sort.INT, code.call(Maths.class, "quotient", both));
        });
  }

  private static Expr count(Call call, List<Expr> operands) {
    Function<Code, Local> draws = draws(call);
    return call.conversions()
        .unboxing(
            Sort.INT,
            (code, ifNull) ->
                code.call(
                    DiscreteDistributions.class,
                    call.name(),
                    slots(
                        Expr.emitAll(operands, code, ifNull),
                        call.conversions().work(code),
                        draws.apply(code))));
  }

  private static Expr string(Call call) {
    Expr value =
        call.scope()
            .expect(
                call.argument(0),
                "a number, a bool or a string",
                sort -> sort.isNumber() || sort.is(Sort.Kind.BOOL) || sort.is(Sort.Kind.STRING));
    return Expr.strict(
        Sort.STRING,
        List.of(value),
        (code, values) ->
            value.sort.is(Sort.Kind.STRING)
                ? values.get(0).slot()
                : code.call(Maths.class, "text", slots(values)));
  }

  private static Expr ofText(Call call, String method, Sort result, Expr text) {
    List<Expr> operands = Stream.concat(Stream.of(text), call.all(Sort.STRING).stream()).toList();
    return Expr.strict(
        result,
        operands,
        (code, values) ->
            code.call(BoxedValues.class, method, slots(values, call.conversions().work(code))));
  }

  private static Expr random(Call call) {
    if (call.arity() == 1) {
      throw call.wrong("Expected random() or random(from, to), but got 1 argument.");
    }
    return draw(call, Sort.FLOAT, Sort.FLOAT);
  }

  private static Expr draw(Call call, Sort arguments, Sort result) {
    Function<Code, Local> draws = draws(call);
    return Expr.strict(
        result,
        call.all(arguments),
        (code, values) -> code.call(draws.apply(code), call.name(), slots(values)));
  }

  /**
   * Records that the call is random, and returns an emitter that loads the current turn's random
   * number generator.
   */
  static Function<Code, Local> draws(Call call) {
    call.unit().uses.random = true;
    call.unit().uses.orderly++;
    call.unit().uses.draws++;
    call.unit().uses.dependOn(Uses.TURN);
    call.unit().uses.reachBeyond(call.name());
    return code -> code.get("draws", Draws.class);
  }
}
