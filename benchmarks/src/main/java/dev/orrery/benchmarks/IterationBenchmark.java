package dev.orrery.benchmarks;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Query2;
import dev.orrery.ecs.World;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import javax.management.JMException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.runner.RunnerException;

/** {@code position += velocity * dt} over every entity, beside the same over bare arrays. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(3)
public class IterationBenchmark {
  private static final double DT = 1.0 / 60;

  record Position(double x, double y) {}

  record Velocity(double x, double y) {}

  /** The number of entities, and a count of the steps that lets each way be checked afterwards. */
  @State(Scope.Thread)
  public abstract static class Movers {
    @Param({"100000", "1000000"})
    int entities;

    long steps;

    abstract double lastX();

    /** Fails the run if the last entity is not where that many steps take it. */
    @TearDown
    public void check() {
      double expected = 0;
      for (long i = 0; i < steps; i++) {
        expected += entities * DT;
      }
      if (steps == 0 || lastX() != expected) {
        throw new IllegalStateException(
            "After " + steps + " steps x is " + lastX() + ", not " + expected);
      }
    }
  }

  /** One array for each field. */
  public static class Bare extends Movers {
    double[] x = {};
    double[] y = {};
    double[] vx = {};
    double[] vy = {};

    /** Fills the arrays. */
    @Setup
    public void fill() {
      x = new double[entities];
      y = new double[entities];
      vx = IntStream.rangeClosed(1, entities).asDoubleStream().toArray();
      vy = vx.clone();
    }

    @Override
    double lastX() {
      return x[entities - 1];
    }
  }

  /** A world whose entities were spawned one by one. */
  public static class Fresh extends Movers {
    final World world = World.builder().build();
    final Query2<Position, Velocity> moving = world.query(Position.class, Velocity.class);

    /** Spawns the entities. */
    @Setup
    public void fill() {
      for (int i = 1; i <= entities; i++) {
        world.spawn(new Position(0, 0), new Velocity(i, i));
      }
    }

    @Override
    double lastX() {
      return world.get(new Entity(entities), Position.class).x();
    }
  }

  /** The same, after ten other lambdas have made the shared query code hot and megamorphic. */
  public static class Polluted extends Fresh {
    /** Runs the other lambdas. */
    @Setup
    public void pollute() {
      World other = World.builder().build();
      other.blueprint().set(new Position(1, 1)).set(new Velocity(1, 2)).spawn(100);
      List<BiFunction<Position, Velocity, Position>> lambdas =
          List.of(
              (p, v) -> new Position(p.x() - v.x(), p.y()),
              (p, v) -> new Position(p.x(), p.y() - v.y()),
              (p, v) -> new Position(p.y(), p.x()),
              (p, v) -> new Position(v.x(), v.y()),
              (p, v) -> new Position(p.x() * v.x(), p.y() * v.y()),
              (p, v) -> new Position(p.x() / 2, p.y() / 2),
              (p, v) -> new Position(-p.x(), -p.y()),
              (p, v) -> new Position(Math.abs(p.x()), v.y()),
              (p, v) -> new Position(Math.min(p.x(), v.x()), p.y()),
              (p, v) -> p);
      var query = other.query(Position.class, Velocity.class);
      for (int round = 0; round < 20_000; round++) {
        lambdas.forEach(query::update);
      }
    }
  }

  /** A world that moves its entities in a system. */
  public static class Ticking extends Fresh {
    /** Adds the system. */
    @Setup
    public void addSystem() {
      world.addSystem("move", tick -> move(this, tick.dt()));
    }
  }

  /** The loop that one would write by hand. */
  @Benchmark
  public void bareArrays(Bare state) {
    double[] x = state.x;
    double[] y = state.y;
    double[] vx = state.vx;
    double[] vy = state.vy;
    for (int i = 0; i < x.length; i++) {
      x[i] += vx[i] * DT;
      y[i] += vy[i] * DT;
    }
    state.steps++;
  }

  /** Records and a lambda. */
  @Benchmark
  public void records(Fresh state) {
    move(state, DT);
  }

  /** Records and a lambda, after ten others. */
  @Benchmark
  public void recordsAfterTenLambdas(Polluted state) {
    move(state, DT);
  }

  /** Records and a lambda, at the depth of calls that a tick has. */
  @Benchmark
  public void recordsInASystem(Ticking state) {
    state.world.tick();
  }

  private static void move(Fresh state, double dt) {
    state.moving.update((p, v) -> new Position(p.x() + v.x() * dt, p.y() + v.y() * dt));
    state.steps++;
  }

  static void report(Jmh jmh) throws RunnerException, JMException {
    jmh.measure(IterationBenchmark.class);
    System.out.println(
        "| entities | way | ns per entity | x bare arrays | bytes allocated per pass |");
    System.out.println("|---|---|---|---|---|");
    List<Integer> sizes = List.of(100_000, 1_000_000);
    for (int entities : sizes) {
      for (String way :
          List.of("bareArrays", "records", "recordsAfterTenLambdas", "recordsInASystem")) {
        double time = jmh.time(way, entities);
        System.out.printf(
            Locale.ROOT,
            "| %,d | %s | %.2f | %.2f | %.0f |%n",
            entities,
            way,
            time / entities,
            time / jmh.time("bareArrays", entities),
            jmh.allocated(way, entities));
      }
    }
    for (int entities : sizes) {
      System.out.printf(
          Locale.ROOT, "%nAt %,d, an entity takes %.1f bytes.", entities, bytesPerEntity(entities));
    }
    System.out.println();
  }

  private static double bytesPerEntity(int entities) throws JMException {
    Fresh state = new Fresh();
    state.entities = entities;
    long before = Memory.liveBytes();
    state.fill();
    return (Memory.liveBytes() - before) / (double) state.world.getEntityCount();
  }
}
