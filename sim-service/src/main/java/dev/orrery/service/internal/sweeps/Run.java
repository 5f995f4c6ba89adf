package dev.orrery.service.internal.sweeps;

import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.worlds.Condition;
import dev.orrery.service.internal.worlds.WorldFactory;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one run of a sweep gave.
 *
 * @param samples for each sample its tick, then the probes, then the error or null
 */
record Run(int number, List<List<@Nullable Object>> samples, boolean failed) {
  private static final Logger log = LoggerFactory.getLogger(Run.class);

  /** Runs it, and calls {@code betweenTicks}, which may throw to cancel it. */
  static Run of(Plan plan, int number, WorldFactory factory, Runnable betweenTicks) {
    List<List<@Nullable Object>> samples = new ArrayList<>();
    long tick = 0;
    String error;
    try {
      WorldDefinition.Built built = factory.build(plan.definition(number));
      if (built.failure() != null) {
        throw built.failure();
      }
      Simulation simulation = built.simulation();
      Condition until = plan.until == null ? null : new Condition(simulation, plan.until);
      while (true) {
        boolean last = tick == plan.ticks || (tick > 0 && until != null && until.holds());
        if (last || (plan.sampleEvery > 0 && tick % plan.sampleEvery == 0)) {
          samples.add(sample(tick, simulation.probes().measure(), null));
        }
        if (last) {
          return new Run(number, samples, false);
        }
        betweenTicks.run();
        tick++;
        simulation.world().tick();
      }
    } catch (CancellationException e) {
      throw e;
    } catch (SystemFailedException | WorldException e) {
      error = e.getMessage();
    } catch (OutOfMemoryError e) {
      error = "There is not enough memory for this run. Make the world smaller, or raise the heap.";
    } catch (RuntimeException | StackOverflowError e) {
      log.warn("Run {} of the sweep '{}' failed", number, plan.name, e);
      error = "The run failed inside the service. Its log says why.";
    }
    samples.add(sample(tick, Collections.nCopies(plan.probeCount(), null), error));
    return new Run(number, samples, true);
  }

  private static List<@Nullable Object> sample(
      long tick, List<@Nullable Object> probes, @Nullable String error) {
    List<@Nullable Object> cells = new ArrayList<>(probes.size() + 2);
    cells.add(tick);
    cells.addAll(probes);
    cells.add(error);
    return cells;
  }
}
