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
 * Says how long a world runs and how often its probes are sampled, and performs such a run.
 *
 * @param ticks the most ticks to run, counted from the world's current tick
 * @param sampleEvery the ticks between samples; 0 if only the last tick is sampled
 */
public record RunSchedule(long ticks, @Nullable Expression until, long sampleEvery) {
  /** Receives the results of a run as they are produced. */
  public interface Observer {
    /** Receives one sample: the tick, followed by the value of each probe. */
    void sampled(List<@Nullable Object> row);

    /** Receives some rows of a recorded table. */
    void recorded(TableChunk chunk);

    /** Called before each tick. Throwing cancels the run. */
    default void beforeTick() {}
  }

  /**
   * Runs a world to the end, and returns what stopped it: "ticks" or "until".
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

  /** Creates a schedule that uses the {@code sampleEvery} of the world's spec. */
  public static RunSchedule of(WorldDefinition world, long ticks, @Nullable Expression until) {
    return new RunSchedule(
        ticks, until, world.spec().get("sampleEvery").whole(1, 1, Long.MAX_VALUE));
  }

  /** How many effects the rules of a world have skipped. */
  public static long skippedIn(Simulation simulation) {
    return simulation.rules().all().stream().mapToLong(Rule::skippedInAll).sum();
  }
}
