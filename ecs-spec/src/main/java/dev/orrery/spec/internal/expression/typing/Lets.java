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
 * Type-checks the lets of a rule, an action or a function, which may refer to each other in any
 * order.
 *
 * <p>When a let refers to one that is not checked yet, its check is abandoned and restarted after
 * the other's. This avoids recursion, so the Java stack never holds more than one let's expression.
 */
final class Lets {
  private static final int MAX_DEPTH = 16;

  /** Thrown to abandon the check of a let that depends on an unchecked one. */
  private static final class Postponed extends RuntimeException {
    private static final long serialVersionUID = 1;

    Postponed() {
      super(null, null, false, false);
    }
  }

  private final Map<String, Expression> texts = new TreeMap<>();
  private final Map<String, Let> typed = new LinkedHashMap<>();

  private final Unit unit;

  /** The name of the counter field whose change invalidates the cached values. */
  private final String clock;

  /** For each let, the length of the longest chain of dependencies that starts at it. */
  private final Map<String, Integer> depths = new HashMap<>();

  /** The stack of unfinished lets. Each waits for the next, and the last is being checked. */
  private final List<String> open = new ArrayList<>();

  /** The placeholder for a let in a scope, which is resolved when it is used. */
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

  /** Type-checks the lets in the mapping at this node, and returns a scope that includes them. */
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
      // The let that it depends on is now on top of the stack.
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
