package dev.orrery.spec.internal.expression.functions;

import static java.util.Objects.requireNonNull;

import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.Pipeline;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.runtime.WorkBudget;
import dev.orrery.spec.internal.expression.typing.Call;
import dev.orrery.spec.internal.expression.typing.FunctionTable;
import dev.orrery.spec.internal.expression.typing.Lambda;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/** The built-in list methods {@code median}, {@code quantile} and {@code stddev}. */
public final class StatisticsFunctions {
  /**
   * The numbers collected by one evaluation of such a method. Compiled code calls its methods by
   * name.
   */
  public static final class Sample {
    private final WorkBudget work;
    private double[] values = new double[16];
    private int size;

    Sample(WorkBudget work) {
      this.work = work;
    }

    public void add(double value) {
      work.build(1);
      values = size == values.length ? Arrays.copyOf(values, 2 * size) : values;
      values[size++] = value;
    }

    /**
     * Returns a quantile, interpolating linearly between two values as R and NumPy do. It is null
     * for an empty sample or a share outside 0 to 1.
     */
    public @Nullable Object quantile(double share) {
      if (size == 0 || !(share >= 0 && share <= 1)) {
        return null;
      }
      work.visit((long) size * (Integer.SIZE - Integer.numberOfLeadingZeros(size)));
      Arrays.sort(values, 0, size);
      double place = share * (size - 1);
      int below = (int) place;
      return Double.isNaN(values[size - 1])
          ? Double.NaN
          : place == below || values[below] == values[below + 1]
              ? values[below]
              : Maths.lerp(values[below], values[below + 1], place - below);
    }

    public @Nullable Object deviation() {
      double sum = 0;
      double squares = 0;
      for (int i = 0; i < size; i++) {
        sum += values[i];
      }
      for (int i = 0; i < size; i++) {
        squares += (values[i] - sum / size) * (values[i] - sum / size);
      }
      return size < 2 ? null : Math.sqrt(squares / (size - 1));
    }
  }

  private StatisticsFunctions() {}

  static void register(FunctionTable table) {
    table.method(
        Sort.Kind.LIST,
        "median([o], [value])",
        (call, list) ->
            describe(
                call,
                list,
                call.arity(),
                (code, sample, ifNull) -> code.call(sample, "quantile", code.number(0.5))));
    table.method(
        Sort.Kind.LIST,
        "stddev([o], [value])",
        (call, list) ->
            describe(
                call,
                list,
                call.arity(),
                (code, sample, ifNull) -> code.call(sample, "deviation")));
    table.method(
        Sort.Kind.LIST,
        "quantile([o], [value], share)",
        (call, list) -> {
          Expr share = call.of(call.arity() - 1, Sort.FLOAT);
          return describe(
              call,
              list,
              call.arity() - 1,
              (code, sample, ifNull) ->
                  code.call(sample, "quantile", share.emit(code, ifNull).slot()));
        });
  }

  private interface Measure {
    Local of(Code code, Local sample, Label ifNull);
  }

  /**
   * Type-checks a statistic. Its leading arguments are either a variable and a value, or absent, in
   * which case the elements themselves are the values.
   */
  private static Expr describe(Call call, Expr list, int leading, Measure measure) {
    if (leading == 1 || (leading == 0 && !requireNonNull(list.sort.element()).isNumber())) {
      throw call.wrong(
          "Name each element and give its number, as in %s(o, o.hp%s)."
              .formatted(call.name(), call.name().equals("quantile") ? ", 0.9" : ""));
    }
    Pipeline source = Pipeline.of(call.conversions(), list);
    Lambda value =
        leading == 0
            ? null
            : new Lambda(
                call,
                source.element,
                (scope, syntax) -> scope.expect(syntax, "a number", Sort::isNumber));
    return call.conversions()
        .unboxing(
            Sort.FLOAT,
            (code, ifNull) -> {
              Local sample =
                  code.cast(
                      code.call(
                          StatisticsFunctions.class, "newSample", call.conversions().work(code)),
                      Sample.class);
              source.loop.write(
                  code,
                  ifNull,
                  (element, next, done) -> {
                    Val number = value == null ? element : value.apply(code, element, next);
                    code.call(
                        sample,
                        "add",
                        number.sort().is(Sort.Kind.INT)
                            ? code.call(Maths.class, "widen", number.slot())
                            : number.slot());
                  });
              return measure.of(code, sample, ifNull);
            });
  }

  public static Object newSample(WorkBudget work) {
    return new Sample(work);
  }
}
