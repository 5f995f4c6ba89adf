package dev.orrery.spec;

import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.TableChunk;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.TableSpec;
import dev.orrery.spec.internal.model.WorldDefinition;
import dev.orrery.spec.internal.study.RunSchedule;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a {@linkplain WorldSpec#run run} has given. */
public final class RunResult {
  private final Simulation simulation;
  private final List<List<@Nullable Object>> samples = new ArrayList<>();
  private final Map<String, Kept> tables = new HashMap<>();
  private final boolean stoppedEarly;

  /** The newest chunks of one table. */
  private static final class Kept {
    final Deque<TableChunk> chunks = new ArrayDeque<>();
    long recorded;
    long held;

    void add(TableChunk chunk) {
      chunks.add(chunk);
      recorded += chunk.count();
      held += chunk.count();
      while (held - chunks.getFirst().count() >= chunk.keep) {
        held -= chunks.removeFirst().count();
      }
    }
  }

  RunResult(RunSchedule run, WorldDefinition.Built built) {
    simulation = built.simulation();
    stoppedEarly =
        run.perform(
                built,
                new RunSchedule.Observer() {
                  @Override
                  public void sampled(List<@Nullable Object> row) {
                    samples.add(row);
                  }

                  @Override
                  public void recorded(TableChunk chunk) {
                    tables.computeIfAbsent(chunk.table, name -> new Kept()).add(chunk);
                  }
                })
            .equals("until");
    simulation.tables().goOn(chunk -> {});
  }

  /** The world as the run has left it. It may go on, but records nothing more. */
  public World getWorld() {
    return simulation.world();
  }

  /** Whether the condition has ended the run. */
  public boolean isStoppedByUntil() {
    return stoppedEarly;
  }

  /**
   * The probes at tick 0, at each multiple of the spec's {@code sampleEvery}, and at the last tick.
   */
  public DataTable getSamples() {
    return new DataTable(
        Stream.concat(Stream.of("tick"), simulation.probes().names().stream()).toList(),
        samples,
        0);
  }

  /**
   * One of the spec's tables.
   *
   * @throws WorldException if it has none of this name
   */
  public DataTable getTable(String name) {
    TableSpec spec = simulation.tables().catalog().get(name, WorldException.Kind.NOT_FOUND).spec();
    Kept kept = tables.getOrDefault(name, new Kept());
    List<String> columns =
        Stream.concat(
                spec.columnNames().stream(),
                kept.chunks.stream().flatMap(chunk -> chunk.columns.stream()))
            .distinct()
            .toList();
    List<List<@Nullable Object>> rows =
        kept.chunks.stream()
            .flatMap(chunk -> TableChunk.read(chunk.text(), chunk.columns, columns))
            .skip(Math.max(0, kept.held - spec.keep()))
            .toList();
    return new DataTable(columns, rows, kept.recorded - rows.size());
  }
}
