package dev.orrery.benchmarks;

import dev.orrery.ecs.Snapshot;
import dev.orrery.ecs.World;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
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
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.runner.RunnerException;

/** What checksums and snapshots of moving entities cost, in ticks of the same world. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
    value = 1,
    jvmArgsAppend = {"-Xms1g"})
@State(Scope.Thread)
public class SnapshotBenchmark {
  record Position(double x, double y) {}

  record Velocity(double x, double y) {}

  @Param("1000000")
  int entities;

  private final World world = World.builder().build();
  private Snapshot taken = world.snapshot();
  private byte[] written = {};

  /** Fills the world, and fails the run if a restored one differs from it. */
  @Setup
  public void fill() {
    for (int i = 0; i < entities; i++) {
      world.spawn(new Position(i, 0), new Velocity(1, i));
    }
    var moving = world.query(Position.class, Velocity.class);
    world.addSystem(
        "move",
        tick ->
            moving.update(
                (p, v) -> new Position(p.x() + v.x() * tick.dt(), p.y() + v.y() * tick.dt())));
    taken = world.snapshot();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    taken.writeTo(out);
    written = out.toByteArray();
    if (!restore().checksum().equals(checksum())) {
      throw new IllegalStateException("The benchmark is wrong: the restored world differs");
    }
  }

  /** Moves every entity. */
  @Benchmark
  public void tick() {
    world.tick();
  }

  /** All that holds up the world. */
  @Benchmark
  public Snapshot snapshot() {
    return world.snapshot();
  }

  /** Digests the world. */
  @Benchmark
  public String checksum() {
    return world.checksum();
  }

  /** Encodes a snapshot, and drops the bytes. */
  @Benchmark
  public void write() {
    taken.writeTo(OutputStream.nullOutputStream());
  }

  /** Reads a snapshot from memory, and makes its world. */
  @Benchmark
  public World restore() {
    return World.builder().restore(Snapshot.read(new ByteArrayInputStream(written)));
  }

  static void report(Jmh jmh) throws RunnerException {
    jmh.measure(SnapshotBenchmark.class);
    System.out.println("| operation | ms | ticks |");
    System.out.println("|---|---|---|");
    double tick = jmh.time("tick", 1_000_000);
    for (String method : List.of("tick", "snapshot", "checksum", "write", "restore")) {
      double time = jmh.time(method, 1_000_000);
      System.out.printf(Locale.ROOT, "| %s | %.1f | %.1f |%n", method, time, time / tick);
    }
  }
}
