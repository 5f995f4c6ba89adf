package dev.orrery.benchmarks;

import dev.orrery.benchmarks.models.Likeness;
import dev.orrery.benchmarks.models.Model;
import dev.orrery.benchmarks.models.Run;
import dev.orrery.benchmarks.models.Way;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.runner.RunnerException;

/** All steps of a model, without its set-up, as YAML rules and for MASON. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@State(Scope.Thread)
@Warmup(iterations = 12, time = 1)
@Measurement(iterations = 5, time = 1)
// One processor keeps the rules on one thread, and the collector is the one that a server gets.
@Fork(
    value = 1,
    jvmArgsAppend = {"-Xms2g", "-XX:ActiveProcessorCount=1", "-XX:+UseG1GC"})
public class ModelsBenchmark {
  private static final double TARGET = 1.5;

  /** A model, and how many times its agents. */
  @Param({
    "FLOCKING 1",
    "FLOCKING 10",
    "SCHELLING 1",
    "SCHELLING 10",
    "WOLF_SHEEP 1",
    "WOLF_SHEEP 10"
  })
  String work = "";

  private Runnable steps = () -> {};
  private int seed;

  /** Sets the model up in the way that the benchmark is named for, with another seed each time. */
  @Setup(Level.Invocation)
  public void start(BenchmarkParams benchmark) {
    String method = benchmark.getBenchmark().replaceAll(".*\\.", "");
    Model model = Model.valueOf(work.substring(0, work.indexOf(' ')));
    int scale = Integer.parseInt(work.substring(work.indexOf(' ') + 1));
    Run run = model.start(Way.valueOf(method.toUpperCase(Locale.ROOT)), scale, ++seed);
    steps = () -> model.finish(run);
  }

  /** See {@link Way#RULES}. */
  @Benchmark
  public void rules() {
    steps.run();
  }

  /** See {@link Way#MASON}. */
  @Benchmark
  public void mason() {
    steps.run();
  }

  /** See {@link Way#LOOPS}. */
  @Benchmark
  public void loops() {
    steps.run();
  }

  static void report(Jmh jmh) throws RunnerException {
    List<String> outcomes = new ArrayList<>();
    for (Model model : Model.values()) {
      outcomes.addAll(Likeness.check(model, 1, 16));
      outcomes.addAll(Likeness.check(model, 10, 3));
    }
    jmh.measure(ModelsBenchmark.class);
    System.out.println(
        "| model | agents | rules, ms | MASON, ms | x as fast | MASON with plain loops, ms | x as fast | target "
            + TARGET
            + " |");
    System.out.println("|---|---|---|---|---|---|---|---|");
    for (Model model : Model.values()) {
      for (int scale : List.of(1, 10)) {
        double rules = jmh.time("rules", model + " " + scale);
        double mason = jmh.time("mason", model + " " + scale);
        double loops = jmh.time("loops", model + " " + scale);
        System.out.printf(
            Locale.ROOT,
            "| %s | %,d | %,.1f | %,.1f | %.2f | %,.1f | %.2f | %s |%n",
            model.title(),
            model.agents(scale),
            rules,
            mason,
            mason / rules,
            loops,
            loops / rules,
            mason / rules < TARGET
                ? "missed"
                : loops / rules < TARGET ? "met, but not against plain loops" : "met");
      }
    }
    System.out.println("\n| model | agents | mean outcome | rules | MASON | with plain loops |");
    System.out.println("|---|---|---|---|---|---|");
    outcomes.forEach(System.out::println);
  }
}
