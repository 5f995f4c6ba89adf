package dev.orrery.spec.internal.study;

import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TableChunk;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The result of one run of a sweep.
 *
 * @param samples one row for each sample: its tick, the probe values, and the error or null. The
 *     last row also has the cells of {@link #ENDING}
 * @param last the world at the end of the run; null if it could not be built
 */
public record SweepRun(
    List<List<@Nullable Object>> samples, boolean failed, @Nullable Simulation last) {
  /** The columns that tell how a run has ended. */
  public static final List<String> ENDING = List.of("stoppedBy", "skipped");

  private static final System.Logger log = System.getLogger(SweepRun.class.getName());

  /**
   * Performs one run of a plan. A failure of the run is recorded in the result. A {@link
   * CancellationException} or {@link UncheckedIOException} from {@code betweenTicks} or {@code
   * tables} is not the run's fault, and propagates.
   */
  public static SweepRun of(
      SweepPlan plan,
      int number,
      WorldSource source,
      Runnable betweenTicks,
      Consumer<TableChunk> tables) {
    List<List<@Nullable Object>> samples = new ArrayList<>();
    Simulation simulation = null;
    String error;
    try {
      WorldDefinition.Built built = plan.start(number, source);
      simulation = built.simulation();
      String stoppedBy =
          plan.run.perform(
              built,
              new RunSchedule.Observer() {
                @Override
                public void sampled(List<@Nullable Object> row) {
                  row.add(null);
                  samples.add(row);
                }

                @Override
                public void recorded(TableChunk chunk) {
                  tables.accept(chunk);
                }

                @Override
                public void beforeTick() {
                  betweenTicks.run();
                }
              });
      samples.get(samples.size() - 1).addAll(List.of(stoppedBy, RunSchedule.skippedIn(simulation)));
      return new SweepRun(samples, false, simulation);
    } catch (CancellationException | UncheckedIOException e) {
      throw e;
    } catch (SystemFailedException | WorldException e) {
      error = e.getMessage();
    } catch (OutOfMemoryError e) {
      error = "There is not enough memory for this run. Make the world smaller, or raise the heap.";
    } catch (RuntimeException | StackOverflowError e) {
      error = logFault(plan, number, e);
    }
    return failed(plan, samples, simulation, error);
  }

  /** Logs a failure that is not the model's fault, and returns the error to show for the run. */
  public static String logFault(SweepPlan plan, int number, Throwable fault) {
    log.log(
        System.Logger.Level.WARNING,
        "Run " + number + " of the sweep '" + plan.name + "' failed",
        fault);
    return "The run failed inside Orrery. The log says why.";
  }

  /**
   * Returns the result of a run that failed after these samples, and appends a row with the error
   * to them.
   */
  public static SweepRun failed(
      SweepPlan plan,
      List<List<@Nullable Object>> samples,
      @Nullable Simulation simulation,
      @Nullable String error) {
    List<@Nullable Object> row =
        new ArrayList<>(List.of(simulation == null ? 0L : simulation.world().getTick()));
    row.addAll(Collections.nCopies(plan.probes().size(), null));
    row.addAll(
        Arrays.asList(
            error, "failure", simulation == null ? 0L : RunSchedule.skippedIn(simulation)));
    samples.add(row);
    return new SweepRun(samples, true, simulation);
  }

  /**
   * Converts a run's stored JSON samples to result rows. A row has the plan's columns, followed by
   * the requested columns of {@link #ENDING}.
   */
  public static List<List<@Nullable Object>> rows(
      SweepPlan plan, int number, String samples, List<String> ending) {
    int width = plan.probes().size() + 2;
    List<Node> stored = ExactJson.read(samples).elements();
    List<Node> last = stored.get(stored.size() - 1).elements();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Node sample : stored) {
      List<@Nullable Object> row = new ArrayList<>();
      sample.elements().subList(0, width).forEach(cell -> row.add(cell.value()));
      // Samples stored in format 1 have no ending columns.
      ending.forEach(
          column ->
              row.add(
                  last.size() > width ? last.get(width + ENDING.indexOf(column)).value() : null));
      rows.add(row);
    }
    rows.replaceAll(plan.heading(number));
    return rows;
  }
}
