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

/** A rule typed and compiled against a world's definitions as they are now. */
final class CompiledRule {
  private static final long[] NO_SELF = {0};

  /** A rule that took fewer turns and visits than this in its last run stays on one thread. */
  private static final long WORTH_SPLITTING = 4096;

  private static final long VISITS_PER_REPEAT = 16;

  /** Null for a rule that has no self. */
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

  /** Whether it is to run in this tick, as far as an expression for its {@code every} goes. */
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

  /** Runs it for every match or cell, or once if it has neither. */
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

  /** Null if it has to be run on one thread after all. */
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

  /** Runs it for these entities, which match and are in id order. */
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

  /** Does a run, which tells how many have passed the where. */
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

  /** A further pass follows only one in which some cell has acted. */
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

  /** A repeat that has a condition is meant to end by that. */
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
    // Gathered beforehand, the cache misses overlap.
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

  /** In a write from outside, each repeat adds to what is held for undoing it. */
  private void keepUndoSteps() {
    int now = world.access().undoSteps();
    work.keep(now - undoSteps);
    undoSteps = now;
  }

  /**
   * What a run for one entity or for all counts against the work limit, where nothing else bounds
   * the number of runs.
   */
  long price(boolean forAll) {
    return lane.weight * (forAll && group != null ? group.count() : 1);
  }

  /** False if the entity no longer matches, or a condition fails. */
  private boolean actAgain(long id) {
    long location = world.access().locate(id);
    work.visit(VISITS_PER_REPEAT + lane.weight);
    keepUndoSteps();
    program.again(location);
    return (group == null || group.isMatchAt(location))
        && (lane.repeatWhile == null || lane.repeatWhile.test())
        && program.act();
  }

  /** False for an entity that has died or stopped matching, unless that is the very event. */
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

  /** The turns by the rule's order, with ties by id. */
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
