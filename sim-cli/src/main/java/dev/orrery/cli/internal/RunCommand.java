package dev.orrery.cli.internal;

import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.WorldModule;
import dev.orrery.spec.internal.data.Csv;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TableChunk;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import dev.orrery.spec.internal.model.WorldLimits;
import dev.orrery.spec.internal.rules.Rule;
import dev.orrery.spec.internal.study.Condition;
import dev.orrery.spec.internal.study.RunSchedule;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = "Runs a world spec, and prints the samples of its probes as CSV.")
final class RunCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", description = "A world spec, as YAML or JSON.")
  private Path path = Path.of("");

  @Option(
      names = "--ticks",
      paramLabel = "N",
      required = true,
      description = "How many ticks to run.")
  private long ticks;

  @Option(
      names = "--until",
      paramLabel = "EXPRESSION",
      description = "Ends the run once this is true after a tick.")
  private @Nullable String until;

  @Option(
      names = "--seed",
      paramLabel = "SEED",
      description = "Takes the place of the spec's seed.")
  private @Nullable Long seed;

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "Gives a resource, or a field such as rates.infect, another value.")
  private Map<String, String> resources = new TreeMap<>();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "Writes samples.csv, a CSV file for each table and manifest.json there, and prints nothing.")
  private @Nullable Path folder;

  @Mixin private ModuleJars jars = new ModuleJars();

  private final PrintStream out;
  private final PrintStream err;

  RunCommand(PrintStream out, PrintStream err) {
    this.out = out;
    this.err = err;
  }

  /** Why a run stopped, with the error message if it failed. */
  private record Ending(String stoppedBy, @Nullable String error) {}

  @Override
  public Integer call() throws IOException {
    if (ticks < 0) {
      throw new Refusal("--ticks must be 0 or more.");
    }
    SpecFile file = new SpecFile(path);
    if (SweepFile.isSweep(file)) {
      throw new Refusal(path + ": This is a sweep. Run it with orrery sweep.");
    }
    Node spec = file.withFiles(file.root);
    Map<String, @Nullable Object> seeded = new LinkedHashMap<>(spec.map());
    if (seed != null) {
      seeded.put("seed", seed);
    }
    List<WorldModule> modules = jars.load();
    WorldDefinition definition =
        file.explaining(() -> new WorldDefinition(Node.root(seeded), resources));
    WorldDefinition.Built built =
        file.explaining(() -> definition.build(modules, WorldLimits.NONE));
    built
        .warnings()
        .forEach(warning -> err.println(file.warning(SpecFile.placeOf(warning), warning)));
    RunSchedule run = RunSchedule.of(definition, ticks, condition(built.simulation()));
    Ending ending =
        folder == null
            ? perform(run, built, out, chunk -> {})
            : performInto(folder, run, built, ResultFolder.sha256(ExactJson.write(spec.value())));
    long skipped = RunSchedule.skippedIn(built.simulation());
    for (Rule rule : skipped == 0 ? List.<Rule>of() : built.simulation().rules().all()) {
      Rule.Skip last = rule.lastSkip();
      if (last != null) {
        err.printf(
            "The rule '%s' has skipped %d effects. The last, in tick %d: %s%n",
            rule.spec().name(), rule.skippedInAll(), last.tick(), last.reason());
      }
    }
    if (ending.error != null) {
      throw new Refusal(path + ": " + ending.error);
    }
    return 0;
  }

  private @Nullable Expression condition(Simulation simulation) {
    try {
      Expression condition = Expression.parseIfPresent(Node.root(until));
      if (condition != null) {
        new Condition(simulation, condition)
            .warnings.forEach(warning -> err.println("--until: warning: " + warning));
      }
      return condition;
    } catch (WorldException e) {
      throw new Refusal("--until: error: " + e.getMessage());
    }
  }

  private Ending performInto(
      Path into, RunSchedule run, WorldDefinition.Built built, String specHash) throws IOException {
    Simulation simulation = built.simulation();
    Map<String, List<String>> tables = new TreeMap<>();
    simulation
        .tables()
        .catalog()
        .all()
        .forEach((name, table) -> tables.put(name, table.spec().columnNames()));
    ResultFolder results = new ResultFolder(into, tables.keySet());
    if (Files.exists(results.runs.resolve(ResultFolder.SWEEP_MARK))
        || results.earlier().get("runs").isPresent()) {
      throw new Refusal(into + ": It has the results of a sweep. Give --out another folder.");
    }
    results.claim();
    results.dropRuns();
    Ending ending;
    try (OutputStream samples = results.openSamples();
        FinishedRuns.Writer rows = new FinishedRuns.Writer(results.runs)) {
      ending = perform(run, built, samples, rows::add);
      rows.finish(0, Map.of());
    }
    try (FinishedRuns finished = new FinishedRuns(results.runs)) {
      results.writeTables(
          finished, 1, tables, (table, columns) -> columns, number -> UnaryOperator.identity());
    }
    World world = simulation.world();
    results.finish(
        specHash,
        Json.object(
            "seed",
            world.getSeed(),
            "settings",
            Json.object("ticks", ticks, "until", until, "set", resources),
            "tick",
            world.getTick(),
            "stoppedBy",
            ending.stoppedBy,
            "skipped",
            RunSchedule.skippedIn(simulation),
            "error",
            ending.error,
            "checksum",
            world.checksum()));
    return ending;
  }

  private static Ending perform(
      RunSchedule run,
      WorldDefinition.Built built,
      OutputStream samples,
      Consumer<TableChunk> tables)
      throws IOException {
    Csv csv = new Csv(samples);
    csv.row(
        Stream.concat(Stream.of("tick"), built.simulation().probes().names().stream()).toList());
    try {
      return new Ending(
          run.perform(
              built,
              new RunSchedule.Observer() {
                @Override
                public void sampled(List<@Nullable Object> row) {
                  try {
                    csv.row(row);
                    csv.flush();
                  } catch (IOException e) {
                    throw new UncheckedIOException(e);
                  }
                  if (samples instanceof PrintStream printed && printed.checkError()) {
                    throw new Refusal("Nobody reads the samples any more.");
                  }
                }

                @Override
                public void recorded(TableChunk chunk) {
                  tables.accept(chunk);
                }
              }),
          null);
    } catch (SystemFailedException | WorldException e) {
      return new Ending("failure", e.getMessage());
    } finally {
      csv.flush();
    }
  }
}
