package dev.orrery.spec.internal.expression.typing;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Catalog;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TypeSpec;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.Expression;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The functions that a world's author defines. They are always inlined: each call is type-checked
 * and compiled as a copy of the body, so recursion is not allowed.
 */
public final class UserFunctions {
  private static final int MAX_DEPTH = 16;
  private static final int MAX_INLINED = 1 << 17;

  /** One function, whose arguments are in the order written. */
  public record Definition(Node node, Map<String, Type> args, Expression value) {
    private static Definition parse(Node node) {
      node.allowing("a function", List.of("args", "let", "value"));
      if (!node.map().containsKey("value")) {
        throw node.get("value").expected("an expression");
      }
      Map<String, Type> args = new LinkedHashMap<>();
      for (String name : node.get("args").map().keySet()) {
        Node type = node.get("args").get(name);
        args.put(type.at(() -> Scope.checkName(name)), TypeSpec.parse(type));
      }
      return new Definition(node, args, Expression.parse(node.get("value")));
    }

    private int length() {
      return value.toString().length()
          + node.get("let").map().values().stream()
              .mapToInt(text -> String.valueOf(text).length())
              .sum();
    }
  }

  private final Context context;
  private final Catalog<Definition> catalog;

  UserFunctions(Context context, World world, int limit) {
    this.context = context;
    this.catalog = new Catalog<>(world, "function", limit);
  }

  /** The functions by name. */
  public Catalog<Definition> catalog() {
    return catalog;
  }

  /**
   * Adds or replaces a function, and returns whether it is new. Type checking is left to {@link
   * #check}, so that the functions it calls can be defined after it.
   */
  public boolean put(String name, Node node) {
    Definition function = Definition.parse(node);
    context.invalidate();
    return node.at(() -> catalog.put(Scope.checkName(name), function));
  }

  /** Deletes a function. */
  public void delete(String name) {
    catalog.remove(name);
    context.invalidate();
  }

  /** Throws if the function's body does not type-check against the world's current definitions. */
  public void check(String name) {
    Definition function = catalog.get(name, WorldException.Kind.NOT_FOUND);
    Unit unit = new Unit(context, true);
    unit.defining = name;
    body(
        unit,
        function,
        function.args.values().stream().map(type -> Expr.nullOf(Sort.of(type))).toList());
  }

  /** Rejects the current write if any function no longer type-checks. */
  public void checkUnbroken() {
    catalog
        .all()
        .keySet()
        .forEach(name -> Compiled.checkUnbroken("the function '" + name + "'", () -> check(name)));
  }

  /** Type-checks and inlines a call, or returns null if no user function has that name. */
  public @Nullable Expr type(Call call) {
    Definition function = catalog.all().get(call.name());
    if (function == null) {
      return null;
    }
    if (call.arity() != function.args.size()) {
      throw call.wrong(
          "Expected %s(%s), but got %d argument%s."
              .formatted(
                  call.name(),
                  String.join(", ", function.args.keySet()),
                  call.arity(),
                  call.arity() == 1 ? "" : "s"));
    }
    List<Expr> arguments = new ArrayList<>();
    function.args.values().forEach(type -> arguments.add(call.of(arguments.size(), Sort.of(type))));
    Unit unit = call.unit();
    checkMayInline(call, function);
    unit.inlining.add(call.name());
    try {
      return body(unit, function, arguments);
    } catch (WorldException inBody) {
      throw call.wrong("In the function " + call.name() + ": " + inBody.getMessage());
    } finally {
      unit.inlining.remove(call.name());
    }
  }

  private static void checkMayInline(Call call, Definition function) {
    Unit unit = call.unit();
    unit.inlined += function.length();
    if (unit.inlining.contains(call.name()) || call.name().equals(unit.defining)) {
      throw call.wrong(
          "The function "
              + call.name()
              + " calls itself, directly or through others. Use fold, or a rule with repeat.");
    } else if (unit.inlining.size() >= MAX_DEPTH || unit.inlined > MAX_INLINED) {
      throw call.wrong(
          "Functions may call each other %d levels deep, and add up to %d characters for one rule. Keep results in a let."
              .formatted(MAX_DEPTH, MAX_INLINED));
    }
  }

  private static Expr body(Unit unit, Definition function, List<Expr> arguments) {
    Scope scope = new Scope(unit, Map.of());
    List<FieldVariable> parameters = new ArrayList<>();
    for (String name : function.args.keySet()) {
      FieldVariable parameter = new FieldVariable(unit, arguments.get(parameters.size()));
      parameters.add(parameter);
      scope = scope.with(name, parameter);
    }
    LocalLets lets = new LocalLets(scope, function.node.get("let"));
    Expr value =
        lets.scope().admitting(function.value, () -> lets.scope().type(function.value.syntax));
    Expr call =
        new Expr(
            value.sort,
            value.isFound,
            (code, ifNull) -> {
              for (int i = 0; i < parameters.size(); i++) {
                parameters.get(i).set(code, arguments.get(i)::emit);
              }
              lets.begin(code);
              return value.emit(code, ifNull);
            });
    call.shuffled = value.shuffled;
    return call;
  }
}
