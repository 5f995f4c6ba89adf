package dev.orrery.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.orrery.benchmarks.models.Likeness;
import dev.orrery.benchmarks.models.Model;
import dev.orrery.benchmarks.models.Run;
import dev.orrery.benchmarks.models.Way;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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

/** A model from its seed to its last step, set-up included, in each way that it is written. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@State(Scope.Thread)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
// One processor keeps the rules on one thread, and the collector is the one that a server gets.
@Fork(
    value = 1,
    jvmArgsAppend = {"-Xms1g", "-Xmx1g", "-XX:ActiveProcessorCount=1", "-XX:+UseG1GC"})
public class ModelsBenchmark {
  /** The most that the rules should take, as a multiple of plain arrays. */
  private static final Map<Model, Double> TARGETS =
      Map.of(
          Model.FLOCKING,
          1.0,
          Model.SCHELLING,
          2.5,
          Model.WOLF_SHEEP,
          3.0,
          Model.LIFE,
          8.0,
          Model.COINS,
          4.0,
          Model.CONTAGION,
          12.0,
          Model.WOLF_SHEEP_LAYER,
          2.2,
          Model.LIFE_LAYER,
          1.5,
          Model.DIFFUSION,
          1.5);

  @Param("FLOCKING")
  Model model = Model.FLOCKING;

  /** How many times its agents. */
  @Param("1")
  int scale;

  private @Nullable Supplier<Run> run;
  private int seed;

  /** Prepares the model in the way that the benchmark is named for, with another seed each time. */
  @Setup(Level.Invocation)
  public void prepare(BenchmarkParams benchmark) {
    String method = benchmark.getBenchmark().replaceAll(".*\\.", "");
    run = model.prepare(Way.valueOf(method.toUpperCase(Locale.ROOT)), scale, ++seed);
  }

  /** See {@link Way#RULES}. There is far more code to warm up than in the other ways. */
  @Benchmark
  @Warmup(iterations = 15, time = 1)
  public Run rules() {
    return requireNonNull(run).get();
  }

  /** See {@link Way#ARRAYS}. */
  @Benchmark
  public Run arrays() {
    return requireNonNull(run).get();
  }

  /** See {@link Way#MASON}. */
  @Benchmark
  public Run mason() {
    return requireNonNull(run).get();
  }

  /** See {@link Way#LOOPS}. */
  @Benchmark
  public Run loops() {
    return requireNonNull(run).get();
  }

  static void report(Jmh jmh) throws RunnerException {
    List<String> times = new ArrayList<>();
    List<String> outcomes = new ArrayList<>();
    List<String> chosen = jmh.chosenRows(Stream.of(Model.values()).map(Model::title).toList());
    for (Model model : Model.values()) {
      for (String scale :
          chosen.contains(model.title())
              ? jmh.values("scale", model.agents(1) < 1_000_000 ? List.of("1", "10") : List.of("1"))
              : List.<String>of()) {
        outcomes.addAll(Likeness.check(model, Integer.parseInt(scale), scale.equals("1") ? 16 : 3));
        times.add(row(jmh, model, scale));
      }
    }
    System.out.println(
        "| model | agents | rules, ms | arrays, ms | x arrays | target | MASON, ms | MASON with plain loops, ms |");
    System.out.println("|---|---|---|---|---|---|---|---|");
    times.forEach(System.out::println);
    System.out.println(
        "\n| model | agents | mean outcome | rules | arrays | MASON | with plain loops |");
    System.out.println("|---|---|---|---|---|---|---|");
    outcomes.forEach(System.out::println);
  }

  private static String row(Jmh jmh, Model model, String scale) throws RunnerException {
    List<Double> times = new ArrayList<>();
    for (Way way : model.ways()) {
      times.add(
          jmh.fastestOnce(
              ModelsBenchmark.class,
              way.name().toLowerCase(Locale.ROOT),
              Map.of("model", model.name(), "scale", scale)));
    }
    return String.format(
        Locale.ROOT,
        "| %s | %,d | %,.1f | %,.2f | %.1f | %s | %s |",
        model.title(),
        model.agents(Integer.parseInt(scale)),
        times.get(0),
        times.get(1),
        times.get(0) / times.get(1),
        Objects.toString(TARGETS.get(model), ""),
        times.size() == 2
            ? " |"
            : String.format(Locale.ROOT, "%,.1f | %,.1f", times.get(2), times.get(3)));
  }
}
