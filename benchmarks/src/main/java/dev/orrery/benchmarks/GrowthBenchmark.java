package dev.orrery.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.orrery.benchmarks.models.Model;
import dev.orrery.benchmarks.models.Run;
import dev.orrery.benchmarks.models.Way;
import dev.orrery.ecs.World;
import dev.orrery.spec.WorldSpec;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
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
import org.openjdk.jmh.runner.RunnerException;

/**
 * How the time of a rule grows with the length of its expression and the size of a crowd, and
 * shrinks with threads.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 4, time = 1)
@Fork(
    value = 1,
    jvmArgsAppend = {"-Xms1g", "-Xmx1g", "-XX:ActiveProcessorCount=1", "-XX:+UseG1GC"})
public class GrowthBenchmark {
  private static final int ENTITIES = 10_000;
  private static final String TERM = "(o.v.x * v.y - o.w / (w + 1.5)) + ";

  /** A rule whose one expression has about so many characters. */
  @State(Scope.Thread)
  public static class LongRule {
    @Param("500")
    int length;

    World world = World.builder().build();

    /** Makes the world. */
    @Setup
    public void load() {
      String sum = TERM.repeat((length - 40) / TERM.length()) + "0";
      world =
          WorldSpec.parse(
                  """
     name: long
     components: {v: vec2, w: float, sum: float, next: entity}
     entities: [{count: %d, set: {v: "vec2(index, 1)", w: index, sum: 0}}]
     setup: [{with: [w], do: [{set: {next: self}}]}]
     rules: [{name: add, with: [v, w, sum], do: [{set: {sum: "[next].sum(o, %s)"}}]}]
     """
                      .formatted(ENTITIES, sum))
              .load();
    }
  }

  /** So many entities on one point, made anew for each tick. */
  @State(Scope.Thread)
  public static class Crowd {
    @Param("10000")
    int entities;

    @Param("where: 'near(1).exists(o, o.m)'")
    String rule = "";

    World world = World.builder().build();

    /** Makes the world. */
    @Setup(Level.Invocation)
    public void load() {
      world =
          WorldSpec.parse(
                  """
     name: crowd
     components: {position: vec2, m: tag, n: int}
     entities: [{count: %d, components: {position: [1, 1], m: {}, n: 0}}]
     rules: [{name: look, with: [n], %s}]
     """
                      .formatted(entities, rule))
              .load();
    }
  }

  /** The model flocking with 40,000 birds. */
  @State(Scope.Thread)
  public static class Flock {
    private @Nullable Run run;

    /** Makes the world anew, as birds gather and so have more neighbours. */
    @Setup(Level.Iteration)
    public void load() {
      run = Model.FLOCKING.start(Way.RULES, 100, 1).get();
    }
  }

  /** One tick. */
  @Benchmark
  public void longRule(LongRule state) {
    state.world.tick();
  }

  /** One tick. */
  @Benchmark
  public void crowd(Crowd state) {
    state.world.tick();
  }

  /** The first ticks, on one thread. */
  @Benchmark
  @BenchmarkMode(Mode.SingleShotTime)
  @Warmup(iterations = 8, batchSize = 30)
  @Measurement(iterations = 6, batchSize = 30)
  public void oneThread(Flock state) {
    requireNonNull(state.run).step();
  }

  /** The same on two. */
  @Benchmark
  @BenchmarkMode(Mode.SingleShotTime)
  @Warmup(iterations = 8, batchSize = 30)
  @Measurement(iterations = 6, batchSize = 30)
  @Fork(
      value = 1,
      jvmArgsAppend = {"-Xms1g", "-Xmx1g", "-XX:ActiveProcessorCount=2", "-XX:+UseG1GC"})
  public void twoThreads(Flock state) {
    requireNonNull(state.run).step();
  }

  static void report(Jmh jmh) throws RunnerException {
    List<String> rows = jmh.chosenRows(List.of("length", "crowd", "threads"));
    for (int length :
        rows.contains("length") ? List.of(500, 1000, 2000, 4000, 8192) : List.<Integer>of()) {
      double time =
          jmh.fastestOnce(
              GrowthBenchmark.class, "longRule", Map.of("length", Integer.toString(length)));
      System.out.printf(
          Locale.ROOT,
          "%,d characters: %.1f ns for each entity and 100 characters%n",
          length,
          time * 1e8 / ENTITIES / length);
    }
    for (String rule :
        rows.contains("crowd")
            ? List.of(
                "where: 'near(1).exists(o, o.m)', do: [{increase: {n: 1}}]",
                "mode: serial, do: [{despawn: entities(m).first()}]")
            : List.<String>of()) {
      System.out.printf(
          Locale.ROOT,
          "%s: ten times the entities take %.1f x%n",
          rule,
          crowd(jmh, rule, 10 * ENTITIES) / crowd(jmh, rule, ENTITIES));
    }
    if (rows.contains("threads")) {
      Map<String, Double> times =
          jmh.measureInTurn(GrowthBenchmark.class, List.of("oneThread", "twoThreads"), Map.of());
      System.out.printf(
          Locale.ROOT,
          "Two threads are %.2f x as fast%n",
          requireNonNull(times.get("oneThread")) / requireNonNull(times.get("twoThreads")));
    }
  }

  private static double crowd(Jmh jmh, String rule, int entities) throws RunnerException {
    return jmh.fastestOnce(
        GrowthBenchmark.class,
        "crowd",
        Map.of("rule", rule, "entities", Integer.toString(entities)));
  }
}
