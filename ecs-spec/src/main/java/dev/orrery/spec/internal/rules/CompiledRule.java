package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.Draws;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.Formula;
import dev.orrery.spec.internal.expression.runtime.Ordering;
import dev.orrery.spec.internal.expression.runtime.Program;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.runtime.WorkBudget;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.expression.typing.InPlaceLoop;
import dev.orrery.spec.internal.expression.typing.Term;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A rule compiled against a world's current definitions, and the loops that run it.
 *
 * <p>A run gives each matching entity or cell a <i>turn</i>, in which the rule's condition and
 * actions are evaluated for it. There are four ways to run.
 *
 * <p>A <b>sync</b> rule evaluates all turns and then applies all effects. Where possible it runs as
 * an {@link InPlaceLoop}, and a large run uses several threads through {@link ParallelRule}.
 *
 * <p>A <b>serial</b> rule takes the entities in random order, or by its {@code order}, and applies
 * the effects after each turn.
 *
 * <p>A rule for <b>cells</b> makes one or more sync passes over all cells.
 *
 * <p>A rule with neither {@code with} nor {@code cells} runs <b>once</b>, with no self.
 */
final class CompiledRule {
  private static final long[] NO_SELF = {0};

  /**
   * A rule stays on one thread if the turns and visited list elements of its last run add up to
   * less than this.
   */
  private static final long WORTH_SPLITTING = 4096;

  private static final long VISITS_PER_REPEAT = 16;

  /** The entities that the rule runs for; null for a rule that has no self. */
  final @Nullable Group group;

  private final World world;
  private final WorkBudget work;
  private final RuleSpec spec;
  private final Lane lane;
  private final int cells;
  private final @Nullable Formula every;

  /** The condition for each further pass over all cells, or null. */
  private final @Nullable Formula passWhile;

  private final Program program;
  private final Effects effects;
  private final RunLog log;
  private final Prefetcher prefetcher;
  private final boolean splittable;
  private final Supplier<Lane> helpers;
  private @Nullable ParallelRule parallelRule;
  private @Nullable Group parallel;
  private long lastEffort;
  private int undoSteps;

  CompiledRule(Context context, RuleSpec spec, RuleDependencies library) {
    this.world = context.world();
    this.work = context.work();
    this.spec = spec;
    Node node = spec.node();
    List<String> with = components(context, node.get("with"));
    String[] without = components(context, node.get("without")).toArray(String[]::new);
    group = with.isEmpty() ? null : world.group(with.toArray(String[]::new)).without(without);
    lane = new Lane(context, spec, with, library);
    program = lane.program;
    cells = context.lattice.size();
    every =
        spec.every() > 0
            ? null
            : new Formula(
                context,
                false,
                scope ->
                    scope.matching(
                        "a number", Sort::isNumber, Expression.parse(node.get("every"))));
    Node condition = node.get("repeat").get("while");
    passWhile =
        spec.cells() && condition.isPresent()
            ? new Formula(context, false, scope -> scope.condition(Expression.parse(condition)))
            : null;
    effects = lane.effects;
    log = effects.log;
    prefetcher = new Prefetcher(world, lane.unit.ownReaders());
    splittable =
        world.getThreads() > 1 && spec.isSystem() && !spec.serial() && lane.unit.uses().maySplit();
    helpers = () -> new Lane(context.forHelper(), spec, with, library);
  }

  private static List<String> components(Context context, Node names) {
    return names.oneOrMany().stream().map(context::component).toList();
  }

  void setArgument(String name, @Nullable Object value) {
    lane.setArgument(name, value);
  }

  /**
   * Whether the rule runs in this tick according to its {@code every} expression. Always true if
   * {@code every} is not an expression.
   */
  boolean isDue(long stream) {
    Object period = every == null ? (Object) 1L : every.begin(stream).value(null);
    if (period instanceof Number ticks
        && ticks.longValue() >= 1
        && ticks.doubleValue() == Math.rint(ticks.doubleValue())) {
      return world.getTick() % ticks.longValue() == 0;
    }
    throw WorldException.invalid(
        "Its every came out as " + period + ". Make it a whole number of at least 1.");
  }

  /**
   * Runs the rule for every matching entity or every cell, or once if it has neither {@code with}
   * nor {@code cells}.
   */
  RunReport run(long stream) {
    if (spec.cells()) {
      return reporting(() -> runCells(stream));
    } else if (group == null) {
      return runTurns(stream, NO_SELF, null);
    }
    long left = work.left();
    RunReport report = splittable && lastEffort >= WORTH_SPLITTING ? runSplit(group, stream) : null;
    if (report == null && lane.inPlaceLoop.isPossible()) {
      program.begin(stream);
      report = reportOf(InPlaceLoop.run(group, List.of(lane.inPlaceLoop)));
    } else if (report == null) {
      report = runTurns(stream, group.toIds(), null);
    }
    lastEffort = splittable ? group.count() + left - work.left() : 0;
    return report;
  }

  /**
   * Runs the rule on several threads. Returns null, with nothing changed, if it must be run again
   * on one thread.
   */
  private @Nullable RunReport runSplit(Group members, long stream) {
    ParallelRule threads = parallelRule == null ? new ParallelRule(world, helpers) : parallelRule;
    parallelRule = threads;
    if (!lane.inPlaceLoop.isPossible() || lane.inPlaceLoop.spends()) {
      return world.<@Nullable RunReport>immediately(
          () -> threads.run(members.toIds(), stream, work, effects));
    }
    if (parallel == null) {
      parallel = members.parallel(lane.inPlaceLoop.writtenComponents());
    }
    return reportOf(threads.runInPlace(parallel, stream));
  }

  private static RunReport reportOf(InPlaceLoop.Tally tally) {
    String path = tally.lastSkipped();
    return new RunReport(
        tally.matched(), tally.skipped(), path == null ? null : RunLog.nullValue(path), List.of());
  }

  /** Runs the rule for these entities, which must match it and be sorted by id. */
  RunReport runOn(List<Entity> entities, long stream) {
    return runTurns(stream, entities.stream().mapToLong(Entity::id).toArray(), null);
  }

  RunReport runOnChanges(List<Change> changes, long stream) {
    long[] ids = new long[changes.size()];
    Arrays.setAll(ids, turn -> changes.get(turn).getEntity().id());
    try {
      return runTurns(stream, ids, changes);
    } finally {
      program.setChange(null);
    }
  }

  private RunReport runTurns(long stream, long[] ids, @Nullable List<Change> changes) {
    return reporting(
        () -> spec.serial() ? runSerial(stream, ids, changes) : runSync(stream, ids, changes));
  }

  /**
   * Performs a run and builds its report. The supplier returns how many turns passed the {@code
   * where}.
   */
  private RunReport reporting(LongSupplier run) {
    return world.immediately(
        () -> {
          try {
            undoSteps = world.access().undoSteps();
            long matched = run.getAsLong();
            work.release();
            return log.report(matched);
          } finally {
            effects.clear();
          }
        });
  }

  /**
   * Runs the passes over all cells, and returns the matches of the first. A further pass follows
   * only if some cell matched in the previous one.
   */
  private long runCells(long stream) {
    long first = passOverCells(stream);
    long passes = 1;
    for (long matched = first; matched > 0 && passes < lane.mostTurns; passes++) {
      long next = Draws.stream(stream, passes);
      matched = passWhile == null || passWhile.begin(next).test(null) ? passOverCells(next) : 0;
      if (matched == 0) {
        return first;
      }
    }
    noteIfCutShort(passes);
    return first;
  }

  /**
   * Reports a skip if a repeat has a condition but reached its max, because it was meant to end by
   * the condition.
   */
  private void noteIfCutShort(long turns) {
    if (turns > 1
        && turns == lane.mostTurns
        && (spec.node().get("where").isPresent()
            || spec.node().get("repeat").get("while").isPresent())) {
      log.skip("The repeat has reached its max of " + turns + ", and may have been cut short.");
    }
  }

  private long passOverCells(long stream) {
    work.visit(cells * lane.weight);
    keepUndoSteps();
    program.begin(stream);
    lane.nextValues.forEach(next -> next.begin(cells));
    long matched = 0;
    for (int cell = 0; cell < cells; cell++) {
      program.turnOfCell(cell);
      matched += program.act() ? 1 : 0;
    }
    lane.nextValues.forEach(NextValues::commit);
    effects.apply();
    return matched;
  }

  private long runSync(long stream, long[] ids, @Nullable List<Change> changes) {
    program.begin(stream);
    long matched = 0;
    for (int turn = 0; turn < ids.length; turn++) {
      matched += beginTurn(ids, changes, turn) && program.act() ? 1 : 0;
    }
    effects.apply();
    return matched;
  }

  private long runSerial(long stream, long[] ids, @Nullable List<Change> changes) {
    long ordering = Draws.stream(stream, "order");
    int[] sequence =
        lane.order == null
            ? shuffled(ordering, ids.length)
            : by(lane.order, ordering, ids, changes);
    // Gather the ids in a loop of their own, so that the CPU cache misses overlap.
    long[] inTurn = new long[ids.length];
    for (int i = 0; i < inTurn.length; i++) {
      inTurn[i] = ids[sequence[i]];
    }
    List<Change> changesInTurn =
        changes == null ? null : Arrays.stream(sequence).mapToObj(changes::get).toList();
    program.begin(stream);
    long matched = 0;
    for (int turn = 0; turn < inTurn.length; turn++) {

      if (beginTurn(inTurn, changesInTurn, turn) && program.act()) {
        matched++;
        endTurn();
        long taken = 1;
        for (; taken < lane.mostTurns && actAgain(inTurn[turn]); taken++) {
          endTurn();
        }
        noteIfCutShort(taken);
      }
    }
    return matched;
  }

  private void endTurn() {
    effects.apply();
    if (log.resourcesStale) {
      log.resourcesStale = false;
      program.refresh();
    } else if (log.reshaped) {
      program.refreshReferences();
    }
  }

  /**
   * Charges the budget for the growth of the undo log. In a write from outside, each repeat adds to
   * that log.
   */
  private void keepUndoSteps() {
    int now = world.access().undoSteps();
    work.keep(now - undoSteps);
    undoSteps = now;
  }

  /**
   * Returns the work budget to charge for a run for one entity or for all. It is used where nothing
   * else limits the number of runs.
   */
  long price(boolean forAll) {
    return lane.weight * (forAll && group != null ? group.count() : 1);
  }

  /**
   * Gives the entity a repeated turn. Returns false if it no longer matches or a condition fails.
   */
  private boolean actAgain(long id) {
    long location = world.access().locate(id);
    work.visit(VISITS_PER_REPEAT + lane.weight);
    keepUndoSteps();
    program.again(location);
    return (group == null || group.isMatchAt(location))
        && (lane.repeatWhile == null || lane.repeatWhile.test())
        && program.act();
  }

  /**
   * Begins an entity's turn. Returns false if the entity has died or stopped matching, unless that
   * removal is the event being observed.
   */
  private boolean beginTurn(long[] ids, @Nullable List<Change> changes, int turn) {
    long id = ids[turn];
    boolean mayHaveLeft = log.reshaped;
    if (changes != null) {
      program.setChange(changes.get(turn));
      mayHaveLeft = changes.get(turn).getKind() != Change.Kind.REMOVE;
    }
    long location = log.locate(id, prefetcher.locate(ids, turn));
    if (mayHaveLeft && group != null && !group.isMatchAt(location)) {
      return false;
    }
    program.turn(id, location);
    return true;
  }

  /**
   * Returns the turn indexes sorted by the rule's {@code order} expression, with ties in id order.
   */
  private int[] by(Term order, long stream, long[] ids, @Nullable List<Change> changes) {
    program.begin(stream);
    @Nullable Object[] keys = new Object[ids.length];
    Arrays.setAll(keys, turn -> beginTurn(ids, changes, turn) ? order.value() : null);
    return IntStream.range(0, ids.length)
        .boxed()
        .sorted((a, b) -> Ordering.ASCENDING.compare(keys[a], keys[b]))
        .mapToInt(Integer::intValue)
        .toArray();
  }

  private static int[] shuffled(long stream, int count) {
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
