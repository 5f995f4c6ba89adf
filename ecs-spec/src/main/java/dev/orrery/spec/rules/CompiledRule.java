package dev.orrery.spec.rules;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.World;
import dev.orrery.spec.data.Node;
import dev.orrery.spec.expression.Context;
import dev.orrery.spec.expression.Draws;
import dev.orrery.spec.expression.Expression;
import dev.orrery.spec.expression.Ordering;
import dev.orrery.spec.expression.Program;
import dev.orrery.spec.expression.Scope;
import dev.orrery.spec.expression.Sort;
import dev.orrery.spec.expression.Sweep;
import dev.orrery.spec.expression.Term;
import dev.orrery.spec.expression.Unit;
import dev.orrery.spec.expression.Work;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A rule typed and compiled against a world's definitions as they are now. */
final class CompiledRule {
  /** Null for a rule that has no self. */
  final @Nullable Group group;

  private final World world;
  private final Work work;
  private final RuleSpec spec;
  private final Map<String, Integer> argumentSlots = new HashMap<>();
  private final @Nullable Term where;
  private final @Nullable Term order;
  private final Action action;
  private final Sweep sweep;
  private final Program program;

  CompiledRule(Context context, RuleSpec spec, Spawning spawning) {
    this.world = context.world();
    this.work = context.work();
    this.spec = spec;
    Node node = spec.node();
    List<String> with = components(context, node.get("with"));
    String[] without = components(context, node.get("without")).toArray(String[]::new);
    group = with.isEmpty() ? null : world.group(with.toArray(String[]::new)).without(without);

    Unit unit = new Unit(context, group != null);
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
    where =
        node.get("where").isPresent() ? scope.condition(Expression.parse(node.get("where"))) : null;
    order =
        node.get("order").isPresent()
            ? scope.matching("a number", Sort::isNumber, Expression.parse(node.get("order")))
            : null;
    sweep = unit.sweep(with);
    sweep.where(where);
    if (group == null || spec.serial() || !spec.observe().isEmpty()) {
      sweep.ruleOut();
    }
    action =
        new Actions(context, unit, sweep, spawning).compileAll(node.get("do"), scope, List.of());
    program = node.at(unit::link);
  }

  private static List<String> components(Context context, Node names) {
    return names.oneOrMany().stream().map(context::component).toList();
  }

  void setArgument(String name, @Nullable Object value) {
    program.setVariable(requireNonNull(argumentSlots.get(name)), value);
  }

  /** Runs it for every match, or once if it has no self. */
  RunReport run(long stream) {
    if (group == null) {
      return runTurns(stream, 1, turn -> 0, turn -> null);
    } else if (!sweep.isPossible()) {
      return runOn(group.toList(), stream);
    }
    program.begin(stream);
    long matched = sweep.run(group);
    String lastSkipped = sweep.lastSkipped();
    return new RunReport(
        matched,
        sweep.skipped(),
        lastSkipped == null ? null : Effects.nullValue(lastSkipped),
        List.of());
  }

  /** Runs it for those of these entities, which are in id order, that match. */
  RunReport runOn(List<Entity> entities, long stream) {
    return runTurns(stream, entities.size(), turn -> entities.get(turn).id(), turn -> null);
  }

  RunReport runOnChanges(List<Change> changes, long stream) {
    try {
      return runTurns(
          stream, changes.size(), turn -> changes.get(turn).getEntity().id(), changes::get);
    } finally {
      program.setChange(null);
    }
  }

  private RunReport runTurns(
      long stream, int count, IntToLongFunction ids, IntFunction<@Nullable Change> changes) {
    return world.immediately(
        () -> {
          int[] sequence =
              spec.serial() ? sequence(Draws.stream(stream, "order"), count, ids, changes) : null;
          Effects effects = new Effects(work);
          long matched = 0;
          program.begin(stream);
          for (int i = 0; i < count; i++) {
            int turn = sequence == null ? i : sequence[i];
            if (beginTurn(ids.applyAsLong(turn), changes.apply(turn))
                && (where == null || where.test())) {
              matched++;
              action.run(effects);
              if (spec.serial()) {
                apply(effects);
              }
            }
          }
          effects.apply();
          work.release();
          return new RunReport(matched, effects.skipped, effects.lastSkip, effects.emitted);
        });
  }

  private void apply(Effects effects) {
    effects.apply();
    if (effects.resourcesStale) {
      effects.resourcesStale = false;
      program.refresh();
    }
  }

  /** False for an entity that has died or stopped matching, unless that is the very event. */
  private boolean beginTurn(long id, @Nullable Change change) {
    boolean removed = change != null && change.getKind() == Change.Kind.REMOVE;
    boolean mayHaveLeft = spec.serial() || change != null;
    if (group != null && mayHaveLeft && !removed && !group.contains(new Entity(id))) {
      return false;
    }
    program.setChange(change);
    program.turn(id, world.locate(id));
    return true;
  }

  /** The turns by the rule's order, with ties by id; or else shuffled. */
  private int[] sequence(
      long stream, int count, IntToLongFunction ids, IntFunction<@Nullable Change> changes) {
    if (order != null) {
      program.begin(stream);
      @Nullable Object[] keys = new Object[count];
      Arrays.setAll(
          keys,
          turn -> beginTurn(ids.applyAsLong(turn), changes.apply(turn)) ? order.value() : null);
      return IntStream.range(0, count)
          .boxed()
          .sorted((a, b) -> Ordering.ASCENDING.compare(keys[a], keys[b]))
          .mapToInt(Integer::intValue)
          .toArray();
    }
    Draws draws = new Draws();
    draws.begin(stream);
    int[] sequence = new int[count];
    for (int i = 0; i < count; i++) {
      int other = draws.below(i + 1);
      sequence[i] = sequence[other];
      sequence[other] = i;
    }
    return sequence;
  }
}
