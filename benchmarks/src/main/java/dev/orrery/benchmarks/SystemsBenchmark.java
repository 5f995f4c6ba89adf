package dev.orrery.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Query;
import dev.orrery.ecs.Query2;
import dev.orrery.ecs.Store;
import dev.orrery.ecs.View;
import dev.orrery.ecs.World;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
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

/** A pass that reads six components and writes two, and a pass over only what has changed. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
public class SystemsBenchmark {
  private static final double DT = 1.0 / 60;
  private static final int CHANGED = 100;
  private static final int MILLION = 1_000_000;

  record Position(double x, double y) {}

  record Velocity(double x, double y) {}

  record Thrust(double x, double y) {}

  record Wind(double x, double y) {}

  record Mass(double kilos) {}

  record Drag(double share) {}

  record Body(
      Position position, Velocity velocity, Thrust thrust, Wind wind, Mass mass, Drag drag) {}

  /** Bodies in flight, of which the last is checked afterwards. */
  @State(Scope.Thread)
  public abstract static class Flight {
    @Param({"100000", "1000000"})
    int entities;

    long steps;

    abstract double lastX();

    /** Fails the run if the last body is not where that many steps take it. */
    @TearDown
    public void check() {
      double x = 0;
      double vx = 0;
      for (long i = 0; i < steps; i++) {
        vx += (entities / 2.0 + (1 - vx) * 0.5) * DT;
        x += vx * DT;
      }
      if (steps == 0 || lastX() != x) {
        throw new IllegalStateException("After " + steps + " steps x is " + lastX() + ", not " + x);
      }
    }
  }

  /** One array for each field. */
  public static class Bare extends Flight {
    double[][] fields = {};

    /** Fills the arrays. */
    @Setup
    public void fill() {
      fields =
          DoubleStream.of(0, 0, 0, 0, 0, 1, 1, 2, 2, 0.5)
              .mapToObj(value -> DoubleStream.generate(() -> value).limit(entities).toArray())
              .toArray(double[][]::new);
      Arrays.setAll(fields[4], i -> i + 1);
    }

    @Override
    double lastX() {
      return fields[0][entities - 1];
    }
  }

  /** A system over a view of records. */
  public static class InJava extends Flight {
    final World world = World.builder().build();

    /** Spawns the bodies, and adds the system. */
    @Setup
    public void fill() {
      for (int i = 1; i <= entities; i++) {
        world.spawn(
            new Position(0, 0),
            new Velocity(0, 0),
            new Thrust(i, 1),
            new Wind(1, 2),
            new Mass(2),
            new Drag(0.5));
      }
      View<Body> bodies = world.view(Body.class).writes(Position.class, Velocity.class);
      world.addSystem("fly", tick -> fly(bodies, tick.dt()));
    }

    @Override
    double lastX() {
      return world.get(new Entity(entities), Position.class).x();
    }
  }

  /** The same in Kotlin. */
  public static class InKotlin extends Flight {
    final World world = World.builder().build();
    private @Nullable KotlinFlight flight;

    /** Spawns the bodies, and adds the system. */
    @Setup
    public void fill() {
      flight = new KotlinFlight(world, entities);
    }

    @Override
    double lastX() {
      return requireNonNull(flight).xOf(new Entity(entities));
    }
  }

  /** One system changes the mass of some bodies at random, and a second follows that. */
  @State(Scope.Thread)
  public static class Following {
    /** What the second does: the wide pass, or the least that there is, which is one division. */
    @Param({"wide", "least"})
    String work = "";

    final World world = World.builder().build();

    <Q extends Query<Q>> Q narrow(Q all) {
      return all;
    }

    /** Spawns the bodies, and adds the systems. */
    @Setup
    public void fill() {
      world
          .blueprint()
          .set(new Position(0, 0))
          .set(new Velocity(0, 0))
          .set(new Thrust(1, 1))
          .set(new Wind(1, 2))
          .set(new Mass(1))
          .set(new Drag(1))
          .spawn(MILLION);
      Store<Mass> masses = world.store(Mass.class);
      world.addSystem(
          "load",
          tick -> {
            for (int i = 0; i < CHANGED; i++) {
              masses.set(new Entity(1 + tick.random().nextInt(MILLION)), new Mass(1 + tick.time()));
            }
          });
      View<Body> bodies = narrow(world.view(Body.class).writes(Position.class, Velocity.class));
      Query2<Drag, Mass> drags = narrow(world.query(Drag.class, Mass.class));
      world.addSystem(
          "follow",
          work.equals("wide")
              ? tick -> fly(bodies, tick.dt())
              : tick -> drags.update((drag, mass) -> new Drag(1 / mass.kilos)));
      world.tick();
    }

    /**
     * Fails the run if a change was missed. A body that has flown once has the speed of one step.
     */
    @TearDown
    public void check() {
      Entity stale =
          world
              .view(Body.class)
              .find(
                  b ->
                      b.mass.kilos != 1
                          && (work.equals("wide")
                              ? b.velocity.x <= 2 * DT
                              : b.drag.share != 1 / b.mass.kilos));
      if (stale != null) {
        throw new IllegalStateException(stale + " has not followed its mass");
      }
    }
  }

  /** The second system goes only over the bodies whose mass has changed. */
  public static class FollowingChanges extends Following {
    @Override
    <Q extends Query<Q>> Q narrow(Q all) {
      return all.changed(Mass.class);
    }
  }

  private static void fly(View<Body> bodies, double dt) {
    bodies.update(
        (b, row) -> {
          double vx =
              b.velocity.x
                  + (b.thrust.x / b.mass.kilos + (b.wind.x - b.velocity.x) * b.drag.share) * dt;
          double vy =
              b.velocity.y
                  + (b.thrust.y / b.mass.kilos + (b.wind.y - b.velocity.y) * b.drag.share) * dt;
          row.set(new Velocity(vx, vy));
          row.set(new Position(b.position.x + vx * dt, b.position.y + vy * dt));
        });
  }

  /** The loop that one would write by hand. */
  @Benchmark
  public void bareArrays(Bare state) {
    double[] x = state.fields[0];
    double[] y = state.fields[1];
    double[] vx = state.fields[2];
    double[] vy = state.fields[3];
    double[] thrustX = state.fields[4];
    double[] thrustY = state.fields[5];
    double[] windX = state.fields[6];
    double[] windY = state.fields[7];
    double[] mass = state.fields[8];
    double[] drag = state.fields[9];

    for (int i = 0; i < x.length; i++) {
      double newX = vx[i] + (thrustX[i] / mass[i] + (windX[i] - vx[i]) * drag[i]) * DT;
      double newY = vy[i] + (thrustY[i] / mass[i] + (windY[i] - vy[i]) * drag[i]) * DT;
      vx[i] = newX;
      vy[i] = newY;
      x[i] += newX * DT;
      y[i] += newY * DT;
    }
    state.steps++;
  }

  /** A tick of the system in Java. */
  @Benchmark
  public void javaRecords(InJava state) {
    state.world.tick();
    state.steps++;
  }

  /** A tick of the system in Kotlin. */
  @Benchmark
  public void kotlinDataClasses(InKotlin state) {
    state.world.tick();
    state.steps++;
  }

  /** A tick with a full pass. */
  @Benchmark
  public void fullPass(Following state) {
    state.world.tick();
  }

  /** A tick with a change filter, the cost of noting the changes included. */
  @Benchmark
  @Warmup(iterations = 12, time = 500, timeUnit = TimeUnit.MILLISECONDS)
  public void changedOnly(FollowingChanges state) {
    state.world.tick();
  }

  static void report(Jmh jmh) throws RunnerException {
    List<String> ways = List.of("bareArrays", "javaRecords", "kotlinDataClasses");
    System.out.println(
        "| entities | way | ns per entity | x bare arrays | bytes allocated per tick |");
    System.out.println("|---|---|---|---|---|");
    for (int entities : List.of(100_000, 1_000_000)) {
      Map<String, String> size = Map.of("entities", Integer.toString(entities));
      Map<String, Double> times = jmh.measureInTurn(SystemsBenchmark.class, ways, size);
      for (String way : ways) {
        double time = requireNonNull(times.get(way));
        System.out.printf(
            Locale.ROOT,
            "| %,d | %s | %.2f | %.2f | %.0f |%n",
            entities,
            way,
            time / entities,
            time / requireNonNull(times.get("bareArrays")),
            jmh.allocatedOnce(SystemsBenchmark.class, way, size));
      }
    }
    System.out.println(
        "\n| work | µs for a tick with a full pass | with 100 of 1,000,000 changed | share |");
    System.out.println("|---|---|---|---|");
    for (String work : List.of("wide", "least")) {
      double full = jmh.measureOnce(SystemsBenchmark.class, "fullPass", Map.of("work", work));
      double changed = jmh.measureOnce(SystemsBenchmark.class, "changedOnly", Map.of("work", work));
      System.out.printf(
          Locale.ROOT,
          "| %s | %.0f | %.0f | %.1f%% |%n",
          work,
          full / 1e3,
          changed / 1e3,
          100 * changed / full);
    }
  }
}
