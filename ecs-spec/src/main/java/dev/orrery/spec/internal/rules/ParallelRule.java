package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.Group;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.expression.runtime.WorkBudget;
import dev.orrery.spec.internal.expression.typing.InPlaceLoop;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a sync rule on several threads, with one {@link Lane} for each.
 *
 * <p>The result is the same as on one thread. All entities read before any effect is applied, and
 * an entity's random numbers do not depend on other entities, so ranges of entities can be
 * evaluated in any order. Their effects are then applied in the order of the ranges.
 */
final class ParallelRule {
  private final World world;
  private final List<Lane> lanes;

  /** The result for one range of entities: how many matched, and the effects queued in its lane. */
  private record Part(long matched, Effects.Span effects) {}

  ParallelRule(World world, Supplier<Lane> lanes) {
    this.world = world;
    this.lanes = Stream.generate(lanes).limit(world.getThreads()).toList();
  }

  /**
   * Runs the rule as an in-place loop. The rule must spend no work budget, so that it cannot fail
   * halfway.
   */
  InPlaceLoop.Tally runInPlace(Group group, long stream) {
    lanes.forEach(lane -> lane.program.begin(stream));
    return InPlaceLoop.run(group, lanes.stream().map(lane -> lane.inPlaceLoop).toList());
  }

  /**
   * Runs the rule with queued effects. If evaluation comes near a limit, this changes nothing and
   * returns null, because only a single-threaded run can tell at which entity the limit is
   * exceeded.
   */
  @Nullable RunReport run(long[] ids, long stream, WorkBudget work, Effects effects) {
    try {
      for (Lane lane : lanes) {
        lane.program.begin(stream);
        lane.unit.work().borrowFrom(work, lanes.size());
      }
      List<Part> parts = evaluate(ids);
      if (parts == null || !work.settle(lanes.stream().map(lane -> lane.unit.work()).toList())) {
        return null;
      }
      effects.apply(parts.stream().map(Part::effects).toList());
      work.release();
      return effects.log.report(parts.stream().mapToLong(Part::matched).sum());
    } finally {
      effects.clear();
      lanes.forEach(lane -> lane.effects.clear());
    }
  }

  private @Nullable List<Part> evaluate(long[] ids) {
    try {
      return world.split(
          ids.length, (thread, from, to) -> evaluate(lanes.get(thread), ids, from, to));
    } catch (WorldException pastItsShare) {
      return null;
    }
  }

  private Part evaluate(Lane lane, long[] ids, int from, int to) {
    long matched = 0;
    for (int turn = from; turn < to; turn++) {
      lane.program.turn(ids[turn], world.access().locate(ids[turn]));
      matched += lane.program.act() ? 1 : 0;
    }
    return new Part(matched, lane.effects.cut());
  }
}
