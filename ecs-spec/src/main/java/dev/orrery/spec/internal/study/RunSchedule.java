package dev.orrery.spec.internal.study;

import dev.orrery.spec.internal.data.TableChunk;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import dev.orrery.spec.internal.rules.Rule;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How long a world runs, and when it is measured.
 *
 * @param ticks the most, counted from the tick at which it begins
 * @param sampleEvery 0 if only the last tick is sampled
 */
public record RunSchedule(long ticks, @Nullable Expression until, long sampleEvery) {
  /** Gets what a run gives, as it comes. */
  public interface Observer {
    /** The tick, and then the value of each probe. */
    void sampled(List<@Nullable Object> row);

    /** Some rows of a table. */
    void recorded(TableChunk chunk);

    /** A tick is about to run. Throwing cancels the run. */
    default void beforeTick() {}
  }

  /**
   * Runs a world, and tells what has stopped it: {@code ticks} or {@code until}.
   *
   * @throws SystemFailedException if the world fails
   */
  public String perform(WorldDefinition.Built built, Observer observer) {
    if (built.failure() != null) {
      throw built.failure();
    }
    Simulation simulation = built.simulation();
    Condition condition = until == null ? null : new Condition(simulation, until);
    simulation.tables().begin(observer::recorded);
    for (long done = 0; ; done++) {
      boolean holds = done > 0 && condition != null && condition.holds();
      boolean last = holds || done == ticks;
      if (last || (sampleEvery > 0 && done % sampleEvery == 0)) {
        List<@Nullable Object> row = new ArrayList<>(List.of(simulation.world().getTick()));
        row.addAll(simulation.probes().measure());
        observer.sampled(row);
      }
      if (last) {
        simulation.tables().end();
        return holds ? "until" : "ticks";
      }
      observer.beforeTick();
      simulation.world().tick();
      simulation.tables().afterTick();
    }
  }

  /** One that samples as often as a world's own spec says. */
  public static RunSchedule of(WorldDefinition world, long ticks, @Nullable Expression until) {
    return new RunSchedule(
        ticks, until, world.spec().get("sampleEvery").whole(1, 1, Long.MAX_VALUE));
  }

  /** How many effects the rules of a world have skipped. */
  public static long skippedIn(Simulation simulation) {
    return simulation.rules().all().stream().mapToLong(Rule::skippedInAll).sum();
  }
}
