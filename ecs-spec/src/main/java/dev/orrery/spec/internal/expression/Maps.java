package dev.orrery.spec.internal.expression;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The entries of maps. One that is not there is null. */
final class Maps {
  private Maps() {}

  static void register(Functions table) {
    table.method(
        Sort.Kind.MAP,
        "size()",
        (call, map) ->
            Expr.strict(
                Sort.INT,
                List.of(map),
                (code, values) -> code.call(Maps.class, "size", values.get(0).slot())));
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
            code.call(Maps.class, method, call.conversions().work(code), values.get(0).slot()));
  }

  /** {@code map[key]}. With a literal key it can be written to, as {@code map.key} can. */
  static Expr entry(Call call, Expr map) {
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
                    Values.class, "field", Numbers.slots(Expr.emitAll(operands, code, ifNull))));
  }

  /** {@code key in map}. */
  static Expr contains(Call call, Expr key, Expr map) {
    List<Expr> operands =
        List.of(map, Scope.check(call.argument(0), key, "a string", Sort.STRING::equals));
    return Expr.condition(
        (code, no) ->
            code.jumpUnless(
                code.call(Maps.class, "hasKey", Numbers.slots(Expr.emitAll(operands, code, no))),
                no));
  }

  // Compiled code calls these by name.

  static long size(Object map) {
    return ((Map<?, ?>) map).size();
  }

  static boolean hasKey(Object map, Object key) {
    return ((Map<?, ?>) map).containsKey(key);
  }

  static Object keys(Work work, Object map) {
    work.build(size(map));
    return List.copyOf(((Map<?, ?>) map).keySet());
  }

  static Object values(Work work, Object map) {
    work.build(size(map));
    return ((Map<?, ?>) map).values().stream().filter(Objects::nonNull).toList();
  }
}
