package dev.orrery.spec.internal.rules;

import static java.util.Objects.requireNonNull;

import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.runtime.Program;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.expression.typing.InPlaceLoop;
import dev.orrery.spec.internal.expression.typing.Scope;
import dev.orrery.spec.internal.expression.typing.Step;
import dev.orrery.spec.internal.expression.typing.Term;
import dev.orrery.spec.internal.expression.typing.Unit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One thread's copy of a compiled rule: the generated program, its effect buffers and its other
 * mutable state. A rule has one lane for running on the world's own thread, and a {@link
 * ParallelRule} adds one for each thread. The constructor type-checks and compiles the rule.
 */
final class Lane {
  final Unit unit;
  final Program program;
  final Effects effects;
  final InPlaceLoop inPlaceLoop;
  final @Nullable Term order;
  final List<NextValues> nextValues;

  /** How many turns one entity may take in a row, and the condition for each after the first. */
  final long mostTurns;

  final @Nullable Term repeatWhile;

  /**
   * The work budget that one turn costs, in list elements, estimated from the length of the rule's
   * expressions.
   */
  final long weight;

  private final Map<String, Integer> argumentSlots = new HashMap<>();

  Lane(Context context, RuleSpec spec, List<String> with, RuleDependencies library) {
    Node node = spec.node();
    unit = new Unit(context, !with.isEmpty());
    if (!spec.observe().isEmpty()) {
      unit.observe(with);
    }
    if (spec.args() != null) {
      argumentSlots.putAll(unit.takeArguments(spec.args()));
    }

    if (spec.cells()) {
      node.get("cells").perform(() -> context.lattice.checkHasCells("A rule for cells"));
      unit.runForCells();
    }
    boolean runsOnce = with.isEmpty() && !spec.cells();
    unit.together = !runsOnce && !spec.serial();
    unit.let(node.get("let"));
    Scope scope = unit.scope();
    if (node.map().containsKey("where") && !node.get("where").isPresent()) {
      context
          .warnings()
          .add(
              node.get("where"),
              "It is empty, so the rule acts on all of its matches. Write a condition, or leave where out.");
    }
    Term where =
        node.get("where").isPresent() ? scope.condition(Expression.parse(node.get("where"))) : null;
    order =
        node.get("order").isPresent()
            ? scope.matching("a number", Sort::isNumber, Expression.parse(node.get("order")))
            : null;
    Node repeat = node.get("repeat").allowing("repeat", List.of("while", "max"));
    if (repeat.isPresent() && !repeat.get("max").isPresent()) {
      throw repeat
          .get("max")
          .refuse("A repeat needs a max: the most turns that one entity takes in a row.");
    }
    mostTurns = repeat.get("max").whole(1, 1, Integer.MAX_VALUE);
    repeatWhile =
        repeat.get("while").isPresent() && !spec.cells()
            ? scope.condition(Expression.parse(repeat.get("while")))
            : null;
    inPlaceLoop = unit.inPlaceLoop(with);
    inPlaceLoop.where(where);
    if (with.isEmpty() || spec.serial() || !spec.observe().isEmpty()) {
      inPlaceLoop.ruleOut();
    }
    effects = new Effects(context.world().access(), unit);
    LayerActions layers = new LayerActions(context, effects, runsOnce);
    Step actions =
        new Actions(context.world(), unit, inPlaceLoop, library, effects, layers)
            .compileAll(node.get("do"), scope, List.of());
    unit.actWith(where, effects.around(actions, spec.serial()));
    nextValues = List.copyOf(layers.nextValues.values());
    weight = unit.weight();
    program = node.at(unit::link);
  }

  void setArgument(String name, @Nullable Object value) {
    program.setVariable(requireNonNull(argumentSlots.get(name)), value);
  }
}
