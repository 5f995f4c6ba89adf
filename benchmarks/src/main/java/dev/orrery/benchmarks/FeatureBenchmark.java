package dev.orrery.benchmarks;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Query2;
import dev.orrery.ecs.World;
import java.util.concurrent.TimeUnit;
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

/** What observing costs and what threads give, each beside the same tick without. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 10, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
    value = 1,
    jvmArgs = {"-Xms2g", "-Xmx2g"})
public class FeatureBenchmark {
  private static final int ONE_IN = 100;
  private static final int ORBIT_STEPS = 8;
  private static final int CHECKED_ONE_IN = 97;

  record Position(double x, double y) {}

  record Velocity(double x, double y) {}

  /** A world in which one entity in a hundred has a velocity. */
  @State(Scope.Thread)
  public static class Sparse {
    @Param({"100000", "1000000"})
    int entities;

    @Param({"false", "true"})
    boolean with;

    final World world = World.builder().threads(1).build();
    final Query2<Position, Velocity> moving = world.query(Position.class, Velocity.class);
    double heard;

    @Setup
    public void fill() {
      for (int i = 0; i < entities; i++) {
        world.spawn(new Position(0, 0), new Velocity(i % ONE_IN == 0 ? 1 : 0, 0));
      }
      world.addSystem(
          "move", tick -> moving.update((p, v) -> new Position(p.x() + v.x(), p.y() + v.y())));
      if (with) {
        world.observe(Position.class).onChange((entity, now, old) -> heard += now.x() - old.x());
      }
    }

    /** Fails the run unless all have moved as they should, and the observer has heard of it all. */
    @TearDown
    public void check() {
      double ticks = (double) world.getTick();
      int movers = entities / ONE_IN;
      if (moving.find((p, v) -> p.x() != v.x() * ticks) != null
          || heard != (with ? ticks * movers : 0)) {
        throw new IllegalStateException("In " + ticks + " ticks the observer heard " + heard);
      }
    }
  }

  /** A world whose one system spends its time on square roots and divisions. */
  @State(Scope.Thread)
  @SuppressWarnings("NullAway.Init") // The setup makes the world.
  public static class Heavy {
    @Param({"100000", "1000000"})
    int entities;

    @Param({"false", "true"})
    boolean with;

    World world;

    @Setup
    public void fill() {
      world = World.builder().threads(with ? 2 : 1).build();
      for (int id = 1; id <= entities; id++) {
        world.spawn(new Position(id, 1), new Velocity(1, 2));
      }
      var plain = world.query(Position.class, Velocity.class);
      var query = with ? plain.parallel() : plain;
      world.addSystem("orbit", tick -> query.update(FeatureBenchmark::orbit));
    }

    /** Fails the run unless a sample of entities is where a plain loop takes them, to the bit. */
    @TearDown
    public void check() {
      for (int id = 1; id <= entities; id += CHECKED_ONE_IN) {
        Position expected = new Position(id, 1);
        for (long tick = 0; tick < world.getTick(); tick++) {
          expected = orbit(expected, new Velocity(1, 2));
        }
        if (!world.get(new Entity(id), Position.class).equals(expected)) {
          throw new IllegalStateException("Entity " + id + " is not at " + expected);
        }
      }
    }
  }

  private static Position orbit(Position position, Velocity velocity) {
    double x = position.x();
    double y = position.y();
    for (int step = 0; step < ORBIT_STEPS; step++) {
      double distance = Math.sqrt(x * x + y * y + 1);
      double turned = x - y / distance * velocity.x();
      y += x / distance * velocity.y();
      x = turned;
    }
    return new Position(x, y);
  }

  @Benchmark
  public void observed(Sparse state) {
    state.world.tick();
  }

  @Benchmark
  public void parallel(Heavy state) {
    state.world.tick();
  }
}
