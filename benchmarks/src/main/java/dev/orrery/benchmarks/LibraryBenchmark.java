package dev.orrery.benchmarks;

import dev.orrery.benchmarks.library.Contender;
import dev.orrery.benchmarks.library.OrreryContender;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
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
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The same work in each library. A call goes over all entities. Afterwards every entity is compared
 * with what plain arithmetic gives, so all libraries are held to one result.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 6, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
    value = 1,
    jvmArgs = {"-Xms2g", "-Xmx2g"})
public class LibraryBenchmark {
  private static final int CHURN_ROUNDS = 4;

  /** What every entity should be by now. */
  @State(Scope.Thread)
  public abstract static class Expectation {
    @Param({"100000", "1000000"})
    int entities;

    long steps;
    boolean tagged;
    int[] health = {};

    abstract void survey(Contender.Census census);

    /** Fails the run unless there are exactly the entities of the first slots. */
    void expect(int living) {
      Tally expected = new Tally();
      double time = (double) steps * Contender.DT;
      for (int slot = 0; slot < living; slot++) {
        int points = health.length == 0 ? 0 : health[slot];
        expected.count(slot + Contender.speed(slot) * time, time, points, tagged ? slot & 63 : 0);
      }
      expected.expectFrom(this::survey, steps);
    }
  }

  /** One array for each field. */
  public static class Bare extends Expectation {
    double[] x = {};
    double[] y = {};
    double[] vx = {};
    double[] vy = {};

    @Setup
    public void fill() {
      x = IntStream.range(0, entities).asDoubleStream().toArray();
      y = new double[entities];
      vx = IntStream.range(0, entities).mapToDouble(Contender::speed).toArray();
      vy = IntStream.range(0, entities).mapToDouble(slot -> 1).toArray();
      System.gc();
    }

    @Override
    void survey(Contender.Census census) {
      for (int i = 0; i < entities; i++) {
        census.count(x[i], y[i], 0, 0);
      }
    }

    @TearDown
    public void check() {
      expect(entities);
    }
  }

  /** A world of one library. */
  @SuppressWarnings("NullAway.Init") // JMH and the setups fill the fields.
  public abstract static class Game extends Expectation {
    @Param({"Orrery", "artemis-odb", "Fleks", "Dominion", "Ashley"})
    String library;

    /** Whether entities are picked in random order, or in the order in which they were spawned. */
    @Param({"false", "true"})
    boolean atRandom;

    final SplittableRandom random = new SplittableRandom(1);
    Contender world;
    int[] inOrder;
    int[] picks;

    int[] shuffle() {
      int[] slots = new int[entities];
      for (int i = 0; i < entities; i++) {
        int other = random.nextInt(i + 1);
        slots[i] = slots[other];
        slots[other] = i;
      }
      return slots;
    }

    void startOver() {
      if (world != null) {
        world.close();
      } else {
        inOrder = IntStream.range(0, entities).toArray();
        picks = atRandom ? shuffle() : inOrder;
      }
      world = Contender.of(library, entities);
    }

    @Override
    void survey(Contender.Census census) {
      world.survey(census);
    }
  }

  /** Entities that were spawned in order, and live through the whole run. */
  public static class Fresh extends Game {
    @Setup
    public void fill() {
      startOver();
      world.spawn(inOrder);
      age();
      world.choose(picks);
      // Compacts each library's objects, as a long run would.
      System.gc();
    }

    void age() {}

    @TearDown
    public void check() {
      expect(entities);
    }
  }

  /** Several times, a random half has been despawned and spawned again. */
  public static class Churned extends Fresh {
    @Override
    void age() {
      for (int round = 0; round < CHURN_ROUNDS; round++) {
        int[] half = Arrays.copyOf(shuffle(), entities / 2);
        world.choose(half);
        world.despawnChosen();
        world.spawn(half);
      }
    }
  }

  /** Six tags, in all their combinations. */
  public static class Varied extends Fresh {
    @Override
    void age() {
      world.tagAll();
      tagged = true;
    }
  }

  /** Also checks the world halfway through adding and removing. */
  public static class Healing extends Fresh {
    @TearDown
    public void checkHalfway() {
      world.addHealthToChosen();
      health = new int[entities];
      for (int i = 0; i < entities; i++) {
        health[picks[i]] = i + 1;
      }
      expect(entities);
      world.removeHealthFromChosen();
      health = new int[0];
    }
  }

  /**
   * Each call makes its own world, since a library may do its allocating there or in the spawns.
   */
  public static class Empty extends Game {
    @Setup
    public void prepare() {
      startOver();
    }

    @TearDown
    public void check() {
      expect(entities);
    }
  }

  /** A new, full world for each call, with a tenth as many entities again that survive it. */
  public static class Full extends Game {
    @Setup(Level.Invocation)
    public void reset() {
      startOver();
      world.spawn(inOrder);
      world.spawnScenery(entities / 10);
      world.choose(picks);
    }

    @TearDown
    public void check() {
      expect(0);
    }
  }

  @Benchmark
  public void bareArrays(Bare state) {
    double[] x = state.x;
    double[] y = state.y;
    double[] vx = state.vx;
    double[] vy = state.vy;
    for (int i = 0; i < x.length; i++) {
      x[i] += vx[i] * Contender.DT;
      y[i] += vy[i] * Contender.DT;
    }
    state.steps++;
  }

  @Benchmark
  public void iterate(Fresh state) {
    move(state);
  }

  @Benchmark
  public void churned(Churned state) {
    move(state);
  }

  @Benchmark
  public void archetypes(Varied state) {
    move(state);
  }

  private static void move(Game state) {
    state.world.move();
    state.steps++;
  }

  @Benchmark
  public void spawn(Empty state) {
    state.startOver();
    state.world.spawn(state.inOrder);
  }

  @Benchmark
  public void bulkSpawn(Empty state) {
    state.startOver();
    ((OrreryContender) state.world).spawnInBulk();
  }

  @Benchmark
  public void despawn(Full state) {
    state.world.despawnChosen();
  }

  @Benchmark
  public void bulkDespawn(Full state) {
    state.world.despawnAll();
  }

  @Benchmark
  public void addRemove(Healing state) {
    state.world.addHealthToChosen();
    state.world.removeHealthFromChosen();
  }

  @Benchmark
  public void get(Fresh state) {
    double sum = state.world.sumChosen();
    if (sum != state.entities * (state.entities - 1.0) / 2) {
      throw new IllegalStateException("The positions do not add up to " + sum);
    }
  }
}
