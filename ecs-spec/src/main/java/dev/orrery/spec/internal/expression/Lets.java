package dev.orrery.spec.internal.expression;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The lets of a unit. One that needs another that is not typed yet is dropped and typed again after
 * it, so the stack never holds more than one expression.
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

  private final List<Let> common = new ArrayList<>();

  /** The length of the longest chain of lets that begins with each. */
  private final Map<String, Integer> depths = new HashMap<>();

  /** Each waits for the next, and the last is being typed. */
  private final List<String> open = new ArrayList<>();

  Set<String> names() {
    return texts.keySet();
  }

  void define(Map<String, Expression> named, Scope scope) {
    texts.putAll(named);
    for (String name : names()) {
      if (!typed.containsKey(name)) {
        open.add(name);
      }
      while (!open.isEmpty()) {
        typeLast(scope);
      }
    }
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
          new Let(
              "let" + typed.size(),
              "turn",
              value,
              scope.unit.uses.orderly != before,
              scope.unit.uses.draws != drawsBefore));
      open.remove(name);
    } catch (Postponed expected) {
      // What it needs is now the last.
    }
  }

  Expr use(Syntax.Name use, Uses uses) {
    String name = use.name();
    if (open.contains(name)) {
      throw new Mistake(
          use,
          "The lets need each other in a cycle: %s -> %s. For a component of that name, write self.%s."
              .formatted(
                  String.join(" -> ", open.subList(open.indexOf(name), open.size())), name, name));
    }
    int depth = depths.getOrDefault(name, 1);
    if (!open.isEmpty()) {
      if (open.size() + depth > MAX_DEPTH) {
        throw new Mistake(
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

  /** The expression, which is the same in all turns, worked out only once the world has changed. */
  Expr common(Expr value) {
    Let let = Let.common(common.size(), value);
    common.add(let);
    return let.use();
  }

  void write(Assembly assembly) {
    common.forEach(let -> let.write(assembly));
    typed.values().forEach(let -> let.write(assembly));
  }
}
