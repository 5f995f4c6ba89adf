package dev.orrery.benchmarks;

import dev.orrery.ecs.Blueprint;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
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
import org.openjdk.jmh.runner.RunnerException;

/** Whether the cost of many archetypes, of pages and of deaths follows the work. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 6, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
    value = 1,
    jvmArgsAppend = {"-Xms2g"})
public class KernelBenchmark {
  private static final int COMPONENTS = 1000;
  private static final int COMPONENTS_EACH = 8;
  private static final int PAGE = 100;

  record Follows(Entity leader) {}

  /** A new world for each call, whose entities nearly all have an archetype of their own. */
  @State(Scope.Thread)
  public static class Unlike {
    @Param({"2000", "20000"})
    int entities;

    final List<Entity> spawned = new ArrayList<>();
    World world = World.builder().build();

    @Setup(Level.Invocation)
    public void reset() {
      world = World.builder().build();
      spawned.clear();
      prepare();
      // Or the collector's work on the worlds of earlier calls would be timed too.
      System.gc();
    }

    void prepare() {}

    void spawnAll() {
      Random random = new Random(1);
      for (int i = 0; i < entities; i++) {
        Blueprint blueprint = world.blueprint();
        random
            .ints(0, COMPONENTS)
            .distinct()
            .limit(COMPONENTS_EACH)
            .forEach(c -> blueprint.set("c" + c, 1.0));
        spawned.add(blueprint.spawn());
      }
    }
  }

  /** The same with its entities spawned. */
  public static class SpawnedUnlike extends Unlike {
    @Override
    void prepare() {
      spawnAll();
    }
  }

  /** Entities that all match one group. */
  @State(Scope.Thread)
  public static class Crowd {
    @Param({"20000", "200000"})
    int entities;

    final World world = World.builder().build();
    final Group group = world.group("hp");

    @Setup
    public void fill() {
      world.blueprint().set("hp", 1).spawn(entities);
    }
  }

  /** Entities that each refer to another, and a mirror that watches them. */
  @State(Scope.Thread)
  public static class Followers {
    @Param({"100000", "1000000"})
    int entities;

    final World world = World.builder().build();

    @Setup
    public void fill() {
      world.blueprint().spawn(entities).forEach(leader -> world.spawn(new Follows(leader)));
      world.observe("follows").onFlush(changes -> TenTimes.require(false, "a follower changed"));
    }
  }

  @Benchmark
  public void spawnUnlike(Unlike state) {
    state.spawnAll();
  }

  /** The tick at the end drops the empty tables. */
  @Benchmark
  public void despawnUnlike(SpawnedUnlike state) {
    for (Entity entity : state.spawned) {
      state.world.despawn(entity);
      state.world.flush();
    }
    state.world.tick();
  }

  @Benchmark
  public void pageThrough(Crowd state) {
    int seen = 0;
    for (List<Entity> page = state.group.page(0, PAGE); !page.isEmpty(); ) {
      seen += page.size();
      page = state.group.page(page.get(page.size() - 1).id(), PAGE);
    }
    TenTimes.require(seen == state.entities, "the pages miss entities");
  }

  @Benchmark
  public void despawnUnrelated(Followers state) {
    state.world.despawn(state.world.spawn());
    state.world.flush();
  }

  static void report(Jmh jmh) throws RunnerException {
    jmh.measure(KernelBenchmark.class);
    TenTimes.printHeading();
    TenTimes.printRow(jmh, "spawn entities with 8 of 1,000 components", "spawnUnlike", 2_000);
    TenTimes.printRow(jmh, "despawn them", "despawnUnlike", 2_000);
    TenTimes.printRow(jmh, "page through all entities by 100", "pageThrough", 20_000);
    TenTimes.printRow(
        jmh, "despawn one entity beside watched references", "despawnUnrelated", 100_000);
  }
}
