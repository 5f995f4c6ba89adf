package dev.orrery.benchmarks;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.graph.Graph;
import dev.orrery.graph.GraphModule;
import dev.orrery.hierarchy.Hierarchy;
import dev.orrery.hierarchy.HierarchyModule;
import dev.orrery.hierarchy.Transform;
import dev.orrery.hierarchy.WorldTransform;
import java.util.List;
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
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.runner.RunnerException;

/** Whether the cost of hierarchy and graph operations follows the work, and not the world. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 12, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
    value = 3,
    jvmArgsAppend = {"-Xms2g"})
public class StructureBenchmark {
  private static final int DEGREE = 10;

  /** One tree of placed entities that fills its world. */
  @State(Scope.Thread)
  public static class Scene {
    @Param({"100000", "1000000"})
    int entities;

    final World world = newWorld();
    Entity leaf = new Entity(0);
    double x;

    /** Builds the tree, and works out its world transforms. */
    @Setup
    public void fill() {
      leaf = buildTree(world, entities)[entities - 1];
      world.flush();
    }

    /** Fails the run if the leaf's world transform has not followed it. */
    @TearDown
    public void check() {
      double above = Hierarchy.of(world).depth(leaf);
      TenTimes.require(
          world.get(leaf, WorldTransform.class).position().x() == above + x, "the leaf lags");
    }
  }

  /** A world in which every node has ten outgoing relations. */
  @State(Scope.Thread)
  public static class Network {
    @Param({"100000", "1000000"})
    int entities;

    final Graph graph = Graph.of(newWorld(), "knows");
    Entity node = new Entity(0);

    /** Spawns nodes, then their relations round by round, so that those of one node lie apart. */
    @Setup
    public void fill() {
      List<Entity> nodes = graph.getWorld().blueprint().spawn(entities / (DEGREE + 1));
      for (int step = 1; step <= DEGREE; step++) {
        for (int i = 0; i < nodes.size(); i++) {
          graph.spawn(nodes.get(i), nodes.get((i + step) % nodes.size()));
        }
      }
      node = nodes.get(nodes.size() / 2);
      TenTimes.require(graph.outgoing(node).size() == DEGREE, "the node has another degree");
    }
  }

  /** A new world for each call, so that every call does the whole work. */
  @State(Scope.Thread)
  public abstract static class Family {
    @Param({"10000", "100000"})
    int entities;

    World world = newWorld();
    int expected;

    /** Fails the run if the call left another number of entities than it should. */
    @TearDown(Level.Invocation)
    public void check() {
      TenTimes.require(world.getEntityCount() == expected, "the world has another size");
    }
  }

  /** No entities yet. */
  public static class Unbuilt extends Family {
    /** Starts over. */
    @Setup(Level.Invocation)
    public void reset() {
      world = newWorld();
    }
  }

  /** One family. */
  public static class Built extends Family {
    Entity root = new Entity(0);

    /** Starts over. */
    @Setup(Level.Invocation)
    public void reset() {
      world = newWorld();
      root = buildTree(world, entities)[0];
      world.flush();
    }
  }

  /** Moves one leaf and flushes. */
  @Benchmark
  public void moveLeaf(Scene scene) {
    scene.world.set(scene.leaf, Transform.at(++scene.x, 0, 0));
    scene.world.flush();
  }

  /** Lists the ten relations of one node. */
  @Benchmark
  public List<Entity> listRelations(Network network) {
    return network.graph.outgoing(network.node);
  }

  /** Builds a family and flushes. */
  @Benchmark
  public void build(Unbuilt family) {
    buildTree(family.world, family.entities);
    family.world.flush();
    family.expected = family.entities;
  }

  /** Copies a family and flushes. */
  @Benchmark
  public void instantiate(Built family) {
    Hierarchy.of(family.world).instantiate(family.root);
    family.world.flush();
    family.expected = 2 * family.entities;
  }

  /** Despawns a family and flushes. */
  @Benchmark
  public void despawn(Built family) {
    family.world.despawn(family.root);
    family.world.flush();
    family.expected = 0;
  }

  private static World newWorld() {
    return World.builder().module(new HierarchyModule()).module(new GraphModule()).build();
  }

  /** A tree with ten children to a node, each one unit further along X than its parent. */
  private static Entity[] buildTree(World world, int size) {
    Hierarchy hierarchy = Hierarchy.of(world);
    Entity[] nodes = new Entity[size];
    for (int i = 0; i < size; i++) {
      nodes[i] = world.spawn(Transform.at(1, 0, 0));
      if (i > 0) {
        hierarchy.setParent(nodes[i], nodes[(i - 1) / DEGREE]);
      }
    }
    return nodes;
  }

  static void report(Jmh jmh) throws RunnerException {
    jmh.measure(StructureBenchmark.class);
    TenTimes.printHeading();
    TenTimes.printRow(jmh, "flush after one leaf has moved", "moveLeaf", 100_000);
    TenTimes.printRow(jmh, "list ten relations of one node", "listRelations", 100_000);
    TenTimes.printRow(jmh, "build a family", "build", 10_000);
    TenTimes.printRow(jmh, "instantiate a family", "instantiate", 10_000);
    TenTimes.printRow(jmh, "despawn a family", "despawn", 10_000);
  }
}
