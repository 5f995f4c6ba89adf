package dev.orrery.spec.internal.expression.typing;

import static java.util.Objects.requireNonNull;

import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.syntax.ExpressionException;
import dev.orrery.spec.internal.expression.syntax.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The lets of a rule, an action or a function. One that needs another that is not typed yet is
 * dropped and typed again after it, so the stack never holds more than one expression.
 */
final class Lets {
  private static final int MAX_DEPTH = 16;

  /** Ends the typing of a let that has to wait for another. */
  private static final class Postponed extends RuntimeException {
    private static final long serialVersionUID = 1;

    Postponed() {
      super(null, null, false, false);
    }
  }

  private final Map<String, Expression> texts = new TreeMap<>();
  private final Map<String, Let> typed = new LinkedHashMap<>();

  private final Unit unit;

  /** The counter during whose standstill their values hold. */
  private final String clock;

  /** The length of the longest chain of lets that begins with each. */
  private final Map<String, Integer> depths = new HashMap<>();

  /** Each waits for the next, and the last is being typed. */
  private final List<String> open = new ArrayList<>();

  /** Stands for any of them in a scope. */
  final class Reference extends Expr {
    private Reference() {
      super(Sort.NULL, Expr.NULL::emit);
    }

    Expr use(Syntax.Name name) {
      return Lets.this.use(name, unit.uses);
    }
  }

  Lets(Unit unit, String clock) {
    this.unit = unit;
    this.clock = clock;
  }

  /** Types those of the mapping at this node, and returns the scope that has them. */
  Scope define(Node named, Scope outer) {
    named
        .members()
        .forEach(
            (name, value) ->
                texts.put(value.at(() -> Scope.checkName(name)), Expression.parse(value)));
    Scope scope = outer;
    for (String name : texts.keySet()) {
      scope = scope.with(name, new Reference());
    }
    for (String name : texts.keySet()) {
      if (!typed.containsKey(name)) {
        open.add(name);
      }
      while (!open.isEmpty()) {
        typeLast(scope);
      }
    }
    return scope;
  }

  private void typeLast(Scope scope) {
    String name = open.get(open.size() - 1);
    Expression text = requireNonNull(texts.get(name));
    try {
      int before = scope.unit.uses.orderly;
      int drawsBefore = scope.unit.uses.draws;
      Expr value = scope.admitting(text, () -> scope.type(text.syntax));
      typed.put(
          name,
          unit.add(
              new Let(
                  unit.newName("let"),
                  clock,
                  value,
                  unit.uses.orderly != before,
                  unit.uses.draws != drawsBefore)));
      open.remove(name);
    } catch (Postponed expected) {
      // What it needs is now the last.
    }
  }

  private Expr use(Syntax.Name use, Uses uses) {
    String name = use.name();
    if (open.contains(name)) {
      throw new ExpressionException(
          use,
          "The lets need each other in a cycle: %s -> %s. For a component of that name, write self.%s."
              .formatted(
                  String.join(" -> ", open.subList(open.indexOf(name), open.size())), name, name));
    }
    int depth = depths.getOrDefault(name, 1);
    if (!open.isEmpty()) {
      if (open.size() + depth > MAX_DEPTH) {
        throw new ExpressionException(
            use, "Lets may use each other " + MAX_DEPTH + " levels deep. Merge some.");
      }
      depths.merge(open.get(open.size() - 1), depth + 1, Math::max);
    }
    Let let = typed.get(name);
    if (let == null) {
      open.add(name);
      throw new Postponed();
    }
    uses.orderly += let.orderly ? 1 : 0;
    uses.draws += let.draws ? 1 : 0;
    uses.dependOn(Uses.TURN);
    return let.use();
  }
}
