package dev.orrery.spec.internal.rules;

import static java.util.Objects.requireNonNull;

import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.Context;
import dev.orrery.spec.internal.expression.Expression;
import dev.orrery.spec.internal.expression.Program;
import dev.orrery.spec.internal.expression.Scope;
import dev.orrery.spec.internal.expression.Sort;
import dev.orrery.spec.internal.expression.Step;
import dev.orrery.spec.internal.expression.Sweep;
import dev.orrery.spec.internal.expression.Term;
import dev.orrery.spec.internal.expression.Unit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A rule's code, with all that one thread changes as it gives entities their turns. */
final class Lane {
  final Unit unit;
  final Program program;
  final Effects effects;
  final Sweep sweep;
  final @Nullable Term order;

  private final Map<String, Integer> argumentSlots = new HashMap<>();

  Lane(Context context, RuleSpec spec, List<String> with, Spawning spawning) {
    Node node = spec.node();
    unit = new Unit(context, !with.isEmpty());
    if (!spec.observe().isEmpty()) {
      unit.observe(with);
    }
    if (spec.args() != null) {
      argumentSlots.putAll(unit.takeArguments(spec.args()));
    }
    Map<String, Expression> lets = new TreeMap<>();
    node.get("let")
        .members()
        .forEach(
            (name, value) ->
                lets.put(value.at(() -> Scope.checkName(name)), Expression.parse(value)));
    unit.let(lets);
    Scope scope = unit.scope();
    Term where =
        node.get("where").isPresent() ? scope.condition(Expression.parse(node.get("where"))) : null;
    order =
        node.get("order").isPresent()
            ? scope.matching("a number", Sort::isNumber, Expression.parse(node.get("order")))
            : null;
    sweep = unit.sweep(with);
    sweep.where(where);
    if (with.isEmpty() || spec.serial() || !spec.observe().isEmpty()) {
      sweep.ruleOut();
    }
    effects = new Effects(context.world().access(), unit);
    Step actions =
        new Actions(context.world(), unit, sweep, spawning, effects)
            .compileAll(node.get("do"), scope, List.of());
    unit.actWith(where, effects.around(actions, spec.serial()));
    program = node.at(unit::link);
  }

  void setArgument(String name, @Nullable Object value) {
    program.setVariable(requireNonNull(argumentSlots.get(name)), value);
  }
}
