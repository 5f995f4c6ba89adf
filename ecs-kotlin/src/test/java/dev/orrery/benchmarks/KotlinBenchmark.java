package dev.orrery.benchmarks;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.World;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** A tick of {@code position += velocity * dt}, for each entity, in Java and in Kotlin. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(3)
@State(Scope.Thread)
public class KotlinBenchmark {
  private static final int ENTITIES = 100_000;

  record Position(double x, double y) {}

  record Velocity(double x, double y) {}

  @Param({"java", "lambda", "vectors", "inlineFunction", "sharedFunction"})
  String way;

  private final World world = World.builder().dt(0.5).build();
  private Entity last;

  @Setup
  public void fill() {
    switch (way) {
      case "lambda" -> KotlinWays.lambda(world);
      case "vectors" -> KotlinWays.vectors(world);
      case "inlineFunction" -> KotlinWays.inlineFunction(world);
      case "sharedFunction" -> KotlinWays.sharedFunction(world);
      case "java" -> inJava();
      default -> throw new IllegalArgumentException("There is no way named " + way);
    }
    var mover = world.blueprint().set("position", new Vec2(0, 0)).set("velocity", new Vec2(2, 4));
    last = mover.spawn(ENTITIES).get(ENTITIES - 1);
  }

  private void inJava() {
    var moving = world.query(Position.class, Velocity.class);
    world.addSystem(
        "move",
        tick ->
            moving.update(
                (p, v) -> new Position(p.x() + v.x() * tick.dt(), p.y() + v.y() * tick.dt())));
  }

  @Benchmark
  @OperationsPerInvocation(ENTITIES)
  public void tick() {
    world.tick();
  }

  /** Fails the run if the last entity is not where that many ticks take it. */
  @TearDown
  public void check() {
    Object position = world.get(last, "position");
    if (!position.equals(new Vec2((double) world.getTick(), 2.0 * world.getTick()))) {
      throw new IllegalStateException("After " + world.getTick() + " ticks it is at " + position);
    }
  }
}
