package dev.orrery.spec.internal.expression.typing;

import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.ExpressionException;
import dev.orrery.spec.internal.expression.syntax.Syntax;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The registry of built-in operators, functions and methods. Each entry type-checks a call and
 * returns the {@link Expr} that emits its code.
 */
public final class FunctionTable {
  private record Entry(String usage, int least, int most, Function<Call, Expr> typing) {}

  /** A method. Its function receives the call and the receiver, which is already type-checked. */
  private record MethodEntry(
      String usage, int least, int most, BiFunction<Call, Expr, Expr> typing) {}

  private static final int MANY = 255;

  private final Map<String, Entry> functions = new TreeMap<>();
  private final Map<String, Map<String, MethodEntry>> methods = new TreeMap<>();

  private final BiFunction<Scope, Syntax.ListOf, Expr> listLiteral;

  /**
   * Creates an empty table, given the function that type-checks a list literal such as {@code [1,
   * 2]}.
   */
  public FunctionTable(BiFunction<Scope, Syntax.ListOf, Expr> listLiteral) {
    this.listLiteral = listLiteral;
  }

  Expr typeList(Scope scope, Syntax.ListOf list) {
    return listLiteral.apply(scope, list);
  }

  /**
   * Adds a function. Its usage gives its name and arity: {@code max(a, b, ...)} takes two or more,
   * and in {@code near([point], radius)} one may be left out.
   */
  public void function(String usage, Function<Call, Expr> typing) {
    functions.put(nameIn(usage), new Entry(usage, least(usage), most(usage), typing));
  }

  public void operator(String name, Function<Call, Expr> typing) {
    functions.put(name, new Entry(name, 0, MANY, typing));
  }

  public void method(Sort.Kind target, String usage, BiFunction<Call, Expr, Expr> typing) {
    methods
        .computeIfAbsent(target.name(), kind -> new TreeMap<>())
        .put(nameIn(usage), new MethodEntry(usage, least(usage), most(usage), typing));
  }

  private static String nameIn(String usage) {
    return usage.substring(0, usage.indexOf('('));
  }

  private static int most(String usage) {
    return usage.contains("...") ? MANY : usage.endsWith("()") ? 0 : usage.split(",", -1).length;
  }

  private static int least(String usage) {
    String required = usage.replaceAll("\\[[^]]*],? ?|,? ?\\.\\.\\.", "");
    return most(required);
  }

  boolean isFunction(String name) {
    return functions.containsKey(name);
  }

  boolean isMethod(Sort target, String name) {
    return methods.getOrDefault(target.kind().name(), Map.of()).containsKey(name);
  }

  private static ExpressionException unknown(Call call, String what, Collection<String> known) {
    String habit = Advice.habit(call.name());
    return ExpressionException.unknown(
            call.syntax(), what, call.name(), habit.isEmpty() ? known : List.of())
        .advising(habit);
  }

  public Expr type(Call call) {
    Syntax target = call.syntax().target();
    if (target == null) {
      Expr own = call.unit().context.functions().type(call);
      return own != null ? own : typeFunction(call);
    }
    return typeMethod(call, call.scope().type(target));
  }

  private Expr typeFunction(Call call) {
    Entry entry = functions.get(call.name());
    if (entry == null) {
      for (Map<String, MethodEntry> ofKind : methods.values()) {
        MethodEntry method = ofKind.get(call.name());
        if (method != null) {
          throw call.wrong(
              call.name() + " comes after its value: write value." + method.usage + ".");
        }
      }
      List<String> known =
          Stream.concat(
                  functions.keySet().stream(),
                  call.unit().context.functions().catalog().all().keySet().stream())
              .filter(
                  name ->
                      Character.isLetter(name.charAt(0)) && Advice.maySuggest(name, call.name()))
              .toList();
      throw unknown(call, "function", known);
    }
    checkArity(call, entry.usage, entry.least, entry.most);
    Traps.call(call);
    return entry.typing.apply(call);
  }

  private Expr typeMethod(Call call, Expr target) {
    Map<String, MethodEntry> offered = methods.getOrDefault(target.sort.kind().name(), Map.of());
    MethodEntry entry = offered.get(call.name());
    if (entry == null) {
      boolean counts = call.name().equals("length") && offered.containsKey("size");
      Entry function = counts ? null : functions.get(call.name());
      throw function != null
          ? call.wrong(call.name() + " is a function: write " + function.usage + ".")
          : unknown(call, "function of " + target.sort.describe(), offered.keySet())
              .advising(offered.isEmpty() ? Advice.about(target.sort) : "");
    }
    checkArity(call, entry.usage, entry.least, entry.most);
    return entry.typing.apply(call, target);
  }

  private static void checkArity(Call call, String usage, int least, int most) {
    if (call.arity() < least || call.arity() > most) {
      throw call.wrong(
          "Expected "
              + usage
              + ", but got "
              + call.arity()
              + (call.arity() == 1 ? " argument." : " arguments.")
              + Advice.forArity(usage));
    }
  }
}
