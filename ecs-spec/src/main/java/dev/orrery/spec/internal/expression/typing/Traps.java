package dev.orrery.spec.internal.expression.typing;

import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.syntax.Parser;
import dev.orrery.spec.internal.expression.syntax.Syntax;
import java.util.Set;

/**
 * Lint checks for expressions that do not mean what they appear to. They only warn, because
 * changing the result would change seeded runs.
 */
final class Traps {
  private static final Set<String> COMPARISONS =
      Set.of("_<_", "_<=_", "_>_", "_>=_", "_==_", "_!=_");

  private Traps() {}

  static void comment(Unit unit, String text) {
    String divisor =
        unit.context.warnings().isListening() && text.contains("//")
            ? Parser.divisorInComment(text)
            : null;
    if (divisor != null) {
      unit.warn(
          "// begins a comment, so nothing is divided by %s. For whole division, write div(a, %1$s)."
              .formatted(divisor));
    }
  }

  static void hiddenComponent(Unit unit, String name) {
    if (unit.self != null && unit.reads.isComponent(name)) {
      unit.warn(
          "%s is the built-in value here, and not the component of that name. For the component, write self.%1$s."
              .formatted(name));
    }
  }

  /** Checks a call of a built-in function or operator. */
  static void call(Call call) {
    Unit unit = call.unit();
    if (call.name().equals("emptyCell") && unit.together) {
      unit.warn(
          "All of these see the same empty cells, so several may choose one. Place them by a rule with mode: serial, under setup if it is for the start.");
    } else if (call.name().equals("confine")
        && unit.context.geometry().isGrid()
        && call.argument(0) instanceof Syntax.Call inner
        && inner.name().equals("toward")) {
      unit.warn(
          "On a grid, confine rounds down, so a step up a diagonal goes nowhere. Write confine(toward(...) + vec2(0.5, 0.5)), which rounds to the nearest cell.");
    } else if (COMPARISONS.contains(call.name())) {
      time(call, 0);
      time(call, 1);
    }
  }

  /**
   * Warns if comparing {@code time} with a literal is off by one tick, because a multiple of dt has
   * a rounding error.
   */
  private static void time(Call call, int side) {
    if (call.argument(side) instanceof Syntax.Name name
        && name.name().equals("time")
        && !call.scope().isBound("time")
        && call.argument(1 - side) instanceof Syntax.Literal literal
        && literal.value() instanceof Number number) {
      double dt = call.unit().context.world().getDt();
      double bound = number.doubleValue();
      long tick = Math.round(bound / dt);
      double error = (tick * dt - bound) * (side == 0 ? 1 : -1);
      boolean matters =
          switch (call.name()) {
            case "_>=_", "_<_" -> error < 0;
            case "_>_", "_<=_" -> error > 0;
            default -> error != 0;
          };
      if (matters && Math.abs(error) < dt * 1e-6) {
        String operator = call.name().replace("_", "");
        call.unit()
            .warn(
                "In tick %d, time is %s and not %s, so this is off by a tick. Write %s."
                    .formatted(
                        tick,
                        Maths.text(tick * dt),
                        Maths.text(bound),
                        side == 0
                            ? "tick " + operator + " " + tick
                            : tick + " " + operator + " tick"));
      }
    }
  }
}
