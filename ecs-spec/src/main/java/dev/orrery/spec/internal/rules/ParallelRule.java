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
 * A sync rule with a lane for each of the world's threads. All entities read before any effect
 * applies, and draws depend on the entity alone, so ranges of entities can be worked out in any
 * order. Their effects are then applied in the order of the ranges.
 */
final class ParallelRule {
  private final World world;
  private final List<Lane> lanes;

  /** What one range of entities has left in its lane. */
  private record Part(long matched, Effects.Span effects) {}

  ParallelRule(World world, Supplier<Lane> lanes) {
    this.world = world;
    this.lanes = Stream.generate(lanes).limit(world.getThreads()).toList();
  }

  /** Runs a rule in place that spends nothing, and so cannot fail halfway. */
  InPlaceLoop.Tally runInPlace(Group group, long stream) {
    lanes.forEach(lane -> lane.program.begin(stream));
    return InPlaceLoop.run(group, lanes.stream().map(lane -> lane.inPlaceLoop).toList());
  }

  /**
   * Runs the rule. If that comes near a limit, it changes nothing and gives null: only one thread
   * can tell at which entity the limit is passed.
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
