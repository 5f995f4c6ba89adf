package dev.orrery.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.Formula;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.model.Simulation;
import java.util.List;

/** Any text is refused, or is an expression that has a value for every entity. */
public final class ExpressionTarget {
  private static final Simulation GARDEN = Garden.build();
  private static final List<Entity> ENTITIES = GARDEN.world().group().includingHidden().toList();

  private ExpressionTarget() {}

  /** Tries one input. */
  public static void fuzzerTestOneInput(byte[] text) {
    check(new String(text, UTF_8));
  }

  static void check(String text) {
    try {
      Formula formula = Outcomes.unlessRefused(() -> compile(text));
      if (formula != null) {
        evaluate(formula);
      }
    } catch (RuntimeException | Error fault) {
      System.err.println("The expression: " + text);
      throw fault;
    }
  }

  private static Formula compile(String text) {
    Expression expression = Expression.parse(Node.root(text));
    return new Formula(GARDEN.context(), true, scope -> scope.any(expression));
  }

  private static void evaluate(Formula formula) {
    try {
      GARDEN.read(
          () -> {
            formula.begin(0);
            return Json.toText(ENTITIES.stream().map(formula::value).toList());
          });
    } catch (WorldException refusal) {
      if (refusal.getKind() != WorldException.Kind.LIMIT) {
        throw refusal;
      }
    }
  }
}
