package dev.orrery.benchmarks;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Geometry;
import dev.orrery.ecs.Neighbours;
import dev.orrery.ecs.Query1;
import dev.orrery.ecs.Space;
import dev.orrery.ecs.Store;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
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
import org.openjdk.jmh.runner.RunnerException;

/** Radius queries with ten results on average, around random points, at equal density. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(3)
public class SpaceBenchmark {
  private static final double RADIUS = Math.sqrt(10 / Math.PI);

  record Position(double x, double y) {}

  /** A wrapping square with one entity for each unit of area. */
  @State(Scope.Thread)
  public static class Crowd {
    @Param({"100000", "1000000"})
    int entities;

    final World world = World.builder().build();
    final Store<Position> positions = world.store(Position.class);
    final Query1<Position> placed = world.query(positions);
    final Neighbours found = new Neighbours();
    final SplittableRandom random = new SplittableRandom(1);
    Space space = world.space("position", Geometry.unbounded());
    double side;

    /** Spawns the entities, in no spatial order. */
    @Setup
    public void fill() {
      side = Math.sqrt(entities);
      space = world.space("position", Geometry.bounded(side, side).wrapping());
      for (int i = 0; i < entities; i++) {
        world.spawn(new Position(coordinate(), coordinate()));
      }
    }

    double coordinate() {
      return random.nextDouble() * side;
    }

    /** Fails the run if the space and a full scan disagree. */
    @TearDown
    public void check() {
      Vec2 centre = new Vec2(coordinate(), coordinate());
      List<Entity> scanned = new ArrayList<>();
      placed.eachWithEntity(
          (entity, p) -> {
            if (space.getGeometry().distance(centre, new Vec2(p.x(), p.y())) <= RADIUS) {
              scanned.add(entity);
            }
          });
      if (!space.within(centre, RADIUS).equals(scanned)) {
        throw new IllegalStateException("Around " + centre + " a full scan finds " + scanned);
      }
    }
  }

  /** A query in a world that stands still. */
  @Benchmark
  public int radius(Crowd crowd) {
    crowd.space.within(crowd.coordinate(), crowd.coordinate(), 0, RADIUS, 0, crowd.found);
    return crowd.found.size();
  }

  /** One entity moves before each query, as in a serial rule. */
  @Benchmark
  public int radiusAfterOneMove(Crowd crowd) {
    Entity mover = new Entity(1L + crowd.random.nextInt(crowd.entities));
    crowd.positions.set(mover, new Position(crowd.coordinate(), crowd.coordinate()));
    return radius(crowd);
  }

  /** All entities move before each query, so it sorts them afresh. */
  @Benchmark
  public int radiusAfterAllMove(Crowd crowd) {
    Geometry geometry = crowd.space.getGeometry();
    crowd.placed.update(p -> new Position(geometry.confine(0, p.x() + 0.1), p.y()));
    return radius(crowd);
  }

  static void report(Jmh jmh) throws RunnerException {
    jmh.measure(SpaceBenchmark.class);
    System.out.println("| work | ns at 100,000 | ns at 1,000,000 | ratio | bytes at 100,000 |");
    System.out.println("|---|---|---|---|---|");
    for (String work : List.of("radius", "radiusAfterOneMove", "radiusAfterAllMove")) {
      double small = jmh.time(work, 100_000);
      double large = jmh.time(work, 1_000_000);
      System.out.printf(
          Locale.ROOT,
          "| %s | %,.0f | %,.0f | %.2f | %,.0f |%n",
          work,
          small,
          large,
          large / small,
          jmh.allocated(work, 100_000));
    }
  }
}
