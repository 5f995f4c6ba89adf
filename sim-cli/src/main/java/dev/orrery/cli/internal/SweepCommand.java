package dev.orrery.cli.internal;

import dev.orrery.spec.internal.data.Csv;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.study.SweepPlan;
import dev.orrery.spec.internal.study.SweepRun;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sweep",
    description = "Runs a sweep on all cores. Run again, it goes on where it has stopped.")
final class SweepCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", description = "A sweep, as YAML or JSON.")
  private Path path = Path.of("");

  @Option(
      names = "--out",
      paramLabel = "DIR",
      required = true,
      description = "Where samples.csv, a CSV file for each table and manifest.json go.")
  private Path folder = Path.of("");

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "How many runs at once. By default, one for each core.")
  private int threads = Runtime.getRuntime().availableProcessors();

  @Mixin private ModuleJars jars = new ModuleJars();

  private final PrintStream err;

  SweepCommand(PrintStream err) {
    this.err = err;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (threads < 1) {
      throw new Refusal("--threads must be 1 or more.");
    }
    SpecFile file = new SpecFile(path);
    if (!SweepFile.isSweep(file)) {
      throw new Refusal(
          path
              + ": This is no sweep, as it has neither world nor from. Run a world spec with orrery run, or name it in a sweep: {world: FILE, ticks: 100, seeds: 10}.");
    }
    SweepFile sweep = new SweepFile(file, jars.load());
    sweep.warnings().forEach(err::println);
    SweepPlan plan = sweep.plan;
    String modules =
        sweep.source.modules().stream()
            .map(module -> module.getName() + " " + module.getVersion())
            .sorted()
            .collect(Collectors.joining(", "));
    String hash = ResultFolder.sha256(plan.write() + sweep.stateChecksum + modules);
    ResultFolder results = new ResultFolder(folder, plan.tables().keySet());
    Node earlier = results.earlier();
    if (earlier.isPresent()) {
      checkSame(hash, earlier.get("specHash").value());
      Path missing = results.missing();
      if (missing == null) {
        err.println("All " + plan.total() + " runs are in " + folder + " already.");
        return status(earlier.get("failed").whole(0, 0, Long.MAX_VALUE));
      }
      err.println(missing + " is missing, so the sweep runs again.");
    }
    Path mark = results.runs.resolve(ResultFolder.SWEEP_MARK);
    if (Files.exists(mark)) {
      checkSame(hash, Files.readString(mark));
    }
    results.claim();
    Files.writeString(mark, hash);
    runMissing(sweep, results);
    return status(collect(plan, results, hash));
  }

  private void checkSame(String hash, @Nullable Object found) {
    if (!hash.equals(found)) {
      throw new Refusal(
          folder
              + ": It has the results of another sweep, or the files have changed since. Delete it, or give --out another folder.");
    }
  }

  private int status(long failed) {
    if (failed > 0) {
      err.println(failed + " of the runs have failed. The column error of samples.csv says why.");
    }
    return failed > 0 ? 1 : 0;
  }

  private void runMissing(SweepFile sweep, ResultFolder results)
      throws IOException, InterruptedException {
    Queue<Integer> missing;
    try (FinishedRuns finished = new FinishedRuns(results.runs)) {
      missing =
          IntStream.range(0, sweep.plan.total())
              .filter(run -> !finished.has(run))
              .boxed()
              .collect(Collectors.toCollection(ConcurrentLinkedQueue::new));
    }
    Progress progress = new Progress(err, sweep.plan.total(), sweep.plan.total() - missing.size());
    Callable<Boolean> worker =
        () -> {
          work(sweep, missing, results, progress);
          return true;
        };
    ExecutorService workers = Executors.newFixedThreadPool(threads);
    try {
      for (Future<Boolean> work :
          workers.invokeAll(Collections.nCopies(Math.min(threads, missing.size()), worker))) {
        work.get();
      }
    } catch (ExecutionException e) {
      throw new Refusal(
          "Cannot keep a run: " + e.getCause() + ". Mend that, and run the same command again.");
    } finally {
      workers.shutdownNow();
    }
  }

  private static void work(
      SweepFile sweep, Queue<Integer> missing, ResultFolder results, Progress progress)
      throws IOException {
    try (FinishedRuns.Writer out = new FinishedRuns.Writer(results.runs)) {
      for (Integer number = missing.poll(); number != null; number = missing.poll()) {
        SweepRun run = SweepRun.of(sweep.plan, number, sweep.source, () -> {}, out::add);
        Simulation last = run.last();
        out.finish(
            number,
            Json.object(
                "samples",
                ExactJson.write(run.samples()),
                "failed",
                run.failed(),
                "checksum",
                last == null ? "" : last.world().checksum()));
        progress.advance();
      }
    }
  }

  /** Writes the result files from the finished runs, and returns the number of failed runs. */
  private static int collect(SweepPlan plan, ResultFolder results, String hash) throws IOException {
    StringBuilder checksums = new StringBuilder();
    int failed = 0;
    try (FinishedRuns finished = new FinishedRuns(results.runs);
        OutputStream out = results.openSamples()) {
      Csv csv = new Csv(out);
      csv.row(Stream.concat(plan.columns().stream(), SweepRun.ENDING.stream()).toList());
      for (int number = 0; number < plan.total(); number++) {
        Node run = finished.read(number, (table, columns, rows) -> {});
        for (List<@Nullable Object> row :
            SweepRun.rows(plan, number, run.get("samples").text(), SweepRun.ENDING)) {
          csv.row(row);
        }
        checksums.append(run.get("checksum").text()).append('\n');
        failed += run.get("failed").bool(false) ? 1 : 0;
      }
      csv.flush();
      results.writeTables(finished, plan.total(), plan.tables(), plan::columnsOf, plan::heading);
    }
    results.finish(
        hash,
        Json.object(
            "settings",
            plan.asked.value(),
            "runs",
            plan.total(),
            "failed",
            failed,
            "checksum",
            ResultFolder.sha256(checksums.toString())));
    return failed;
  }
}
