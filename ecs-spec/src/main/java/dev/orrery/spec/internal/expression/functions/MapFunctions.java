package dev.orrery.spec.internal.expression.functions;

import static java.util.Objects.requireNonNull;

import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.runtime.BoxedValues;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.runtime.WorkBudget;
import dev.orrery.spec.internal.expression.syntax.Syntax;
import dev.orrery.spec.internal.expression.typing.Call;
import dev.orrery.spec.internal.expression.typing.FunctionTable;
import dev.orrery.spec.internal.expression.typing.Scope;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The built-in operators and methods for maps. A missing entry reads as null. */
public final class MapFunctions {
  private MapFunctions() {}

  static void register(FunctionTable table) {
    table.method(
        Sort.Kind.MAP,
        "size()",
        (call, map) ->
            Expr.strict(
                Sort.INT,
                List.of(map),
                (code, values) -> code.call(MapFunctions.class, "size", values.get(0).slot())));
    table.method(Sort.Kind.MAP, "keys()", (call, map) -> listing(call, map, "keys", Sort.STRING));
    table.method(
        Sort.Kind.MAP, "values()", (call, map) -> listing(call, map, "values", sortOfValues(map)));
  }

  private static Sort sortOfValues(Expr map) {
    return Sort.of(requireNonNull(map.sort.struct()).getElement());
  }

  private static Expr listing(Call call, Expr map, String method, Sort element) {
    return Expr.strict(
        element.list(),
        List.of(map),
        (code, values) ->
            code.call(
                MapFunctions.class, method, call.conversions().work(code), values.get(0).slot()));
  }

  /**
   * Type-checks {@code map[key]}. With a literal key the result can be assigned to, like {@code
   * map.key}.
   */
  public static Expr entry(Call call, Expr map) {
    if (call.argument(1) instanceof Syntax.Literal literal
        && literal.value() instanceof String key) {
      return call.unit().reads.select(map, key, call.syntax());
    }
    List<Expr> operands = List.of(map, call.of(1, Sort.STRING));
    return call.conversions()
        .unboxing(
            sortOfValues(map),
            (code, ifNull) ->
                code.call(
                    BoxedValues.class,
                    "field",
                    NumberFunctions.slots(Expr.emitAll(operands, code, ifNull))));
  }

  /** Type-checks {@code key in map}. */
  public static Expr contains(Call call, Expr key, Expr map) {
    List<Expr> operands =
        List.of(map, Scope.check(call.argument(0), key, "a string", Sort.STRING::equals));
    return Expr.condition(
        (code, no) ->
            code.jumpUnless(
                code.call(
                    MapFunctions.class,
                    "hasKey",
                    NumberFunctions.slots(Expr.emitAll(operands, code, no))),
                no));
  }

  // Compiled code calls these by name.

  public static long size(Object map) {
    return ((Map<?, ?>) map).size();
  }

  public static boolean hasKey(Object map, Object key) {
    return ((Map<?, ?>) map).containsKey(key);
  }

  public static Object keys(WorkBudget work, Object map) {
    work.build(size(map));
    return List.copyOf(((Map<?, ?>) map).keySet());
  }

  public static Object values(WorkBudget work, Object map) {
    work.build(size(map));
    return ((Map<?, ?>) map).values().stream().filter(Objects::nonNull).toList();
  }
}
