package dev.orrery.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.World;
import dev.orrery.spec.WorldSpec;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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

/** The first ticks of nine examples on one thread, and the same with ten times the entities. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(
    value = 1,
    jvmArgsAppend = {"-Xms2g", "-XX:ActiveProcessorCount=1", "-XX:+UseG1GC"})
public class ScalingBenchmark {
  private static final double LIMIT = 15;

  /**
   * So many times the example that fixed costs hide nothing, and enough ticks for all its rules.
   */
  private record Size(int times, int ticks) {}

  private static final Map<String, Size> SIZES =
      Map.of(
          "boids", new Size(4, 30),
          "epidemic", new Size(1, 45),
          "explosion", new Size(300, 2),
          "orrery", new Size(100, 10),
          "schelling", new Size(2, 20),
          "skirmish", new Size(20, 300),
          "walkers", new Size(500, 10),
          "warehouse", new Size(50, 250),
          "wolf-sheep", new Size(4, 50));

  @Param({
    "boids",
    "epidemic",
    "explosion",
    "orrery",
    "schelling",
    "skirmish",
    "walkers",
    "warehouse",
    "wolf-sheep"
  })
  String example = "";

  private World world = World.builder().build();

  /** Makes a new world. */
  @Setup(Level.Invocation)
  public void load(BenchmarkParams benchmark) {
    world = load(example, benchmark.getBenchmark().endsWith("tenfold") ? 10 : 1);
  }

  private static World load(String example, int factor) {
    return WorldSpec.parse(ScaledExample.of(example, factor * sizeOf(example).times)).load();
  }

  private static Size sizeOf(String example) {
    return requireNonNull(SIZES.get(example), () -> "Give the example " + example + " a size.");
  }

  /** The smaller world. */
  @Benchmark
  public void once() {
    run(world, example);
  }

  /** The larger world. */
  @Benchmark
  public void tenfold() {
    run(world, example);
  }

  private static void run(World world, String example) {
    for (int tick = sizeOf(example).ticks; tick > 0; tick--) {
      world.tick();
    }
  }

  private static int entitiesAtEnd(String example, int factor) {
    World world = load(example, factor);
    run(world, example);
    return world.getEntityCount();
  }

  static void report(Jmh jmh) throws RunnerException {
    List<String> examples = SIZES.keySet().stream().sorted().toList();
    jmh.measure(ScalingBenchmark.class);
    System.out.println(
        "| example | ticks | entities at the end | ms | entities at the end | ms | x the time | at most 15 |");
    System.out.println("|---|---|---|---|---|---|---|---|");
    for (String example : examples) {
      int few = entitiesAtEnd(example, 1);
      int many = entitiesAtEnd(example, 10);
      if (many < 8 * few || many > 12 * few) {
        throw new IllegalStateException(example + " has grown from " + few + " to " + many);
      }
      double once = jmh.time("once", example);
      double tenfold = jmh.time("tenfold", example);
      System.out.printf(
          Locale.ROOT,
          "| %s | %d | %,d | %,.1f | %,d | %,.1f | %.1f | %s |%n",
          example,
          sizeOf(example).ticks,
          few,
          once,
          many,
          tenfold,
          tenfold / once,
          tenfold / once <= LIMIT ? "met" : "missed");
    }
  }
}
