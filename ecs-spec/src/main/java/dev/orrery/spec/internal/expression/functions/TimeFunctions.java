package dev.orrery.spec.internal.expression.functions;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.internal.access.Scalars;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.runtime.BoxedValues;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.runtime.WorkBudget;
import dev.orrery.spec.internal.expression.syntax.ExpressionException;
import dev.orrery.spec.internal.expression.syntax.Syntax;
import dev.orrery.spec.internal.expression.typing.Call;
import dev.orrery.spec.internal.expression.typing.FunctionTable;
import dev.orrery.spec.internal.expression.typing.Scope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The built-in functions {@code timestamp}, {@code duration} and {@code due}. Expressions represent
 * both timestamps and durations as seconds.
 */
public final class TimeFunctions {
  private TimeFunctions() {}

  static void register(FunctionTable table) {
    table.function(
        "due()",
        call -> {
          call.unit().uses.reachBeyond("due");
          return Expr.strict(
              Sort.FLOAT,
              List.of(),
              (code, none) -> code.call(code.handle(call.unit().context), "due"));
        });
    table.function("timestamp(text)", call -> parse(call, "2026-01-31T09:30:00Z"));
    table.function("duration(text)", call -> parse(call, "PT1H30M"));
  }

  private static Expr parse(Call call, String example) {
    Type type = Type.parse(call.name());
    Expr text = call.of(0, Sort.STRING);
    if (call.argument(0) instanceof Syntax.Literal literal
        && literal.value() instanceof String written) {
      Object seconds = Scalars.secondsOf(type, written);
      if (seconds == null) {
        throw new ExpressionException(
            literal, "Expected a %s in ISO 8601, such as '%s'.".formatted(type, example));
      }
      return Scope.literal(seconds);
    }
    return call.conversions()
        .unboxing(
            Sort.FLOAT,
            (code, ifNull) ->
                code.call(
                    TimeFunctions.class,
                    "seconds",
                    call.conversions().work(code),
                    code.handle(type),
                    text.emit(code, ifNull).slot()));
  }

  /** Compiled code calls this by name. */
  public static @Nullable Object seconds(WorkBudget work, Type type, Object text) {
    work.visit(1 + BoxedValues.weigh(work, text));
    return Scalars.secondsOf(type, (String) text);
  }
}
