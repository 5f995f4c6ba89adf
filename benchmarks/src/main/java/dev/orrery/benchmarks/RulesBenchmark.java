package dev.orrery.benchmarks;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.World;
import dev.orrery.spec.WorldSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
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

/** Rules written as data, beside the same behaviour written with the Java API. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 36, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
    value = 3,
    jvmArgsAppend = {"-Xms1g"})
public class RulesBenchmark {
  private static final int MOVERS = 100_000;
  private static final int BOIDS_TICKS = 100;
  private static final int SCHELLING_TICKS = 20;

  private static final String MOVING =
      """
      name: moving
      components: {position: vec2, velocity: vec2}
      entities: [{count: %d, components: {position: [0, 0]}, set: {velocity: "vec2(index, 1)"}}]
      """
          .formatted(MOVERS);

  private static final String MOVE =
      "rules: [{name: move, with: [position, velocity], do: [{set: {position: position + velocity * dt}}]}]";

  /** A world whose behaviour is its rules, or Java systems in their place. */
  @State(Scope.Thread)
  public abstract static class Model {
    @Param({"rules", "java"})
    String way = "";

    World world = World.builder().build();

    boolean inJava() {
      return way.equals("java");
    }

    void tick(int times) {
      for (int i = 0; i < times; i++) {
        world.tick();
      }
    }
  }

  /** Moving entities. */
  public static class Movers extends Model {
    /** The module motion is the Java system. */
    @Setup
    public void load() {
      world = WorldSpec.parse(MOVING + (inJava() ? "modules: [motion]" : MOVE)).load();
    }

    /** Fails the run unless the entities have moved in every tick. */
    @TearDown
    public void check() {
      double y = ((Vec2) world.get(new Entity(MOVERS), "position")).y();
      require(Math.abs(y / world.getTime() - 1) < 1e-6, "y is " + y + " at " + world.getTime());
    }
  }

  /** The example boids, from its start. */
  public static class Boids extends Model {
    private final WorldSpec spec = example("boids");

    /** Makes a new flock. */
    @Setup(Level.Invocation)
    public void load() {
      world = flock(inJava());
    }

    private World flock(boolean java) {
      World flock = spec.load();
      if (java) {
        flock.system("flock").replace(new JavaBoids(flock));
      }
      return flock;
    }

    /** Fails the run unless both ways give the same flock, bit for bit. */
    @TearDown
    public void check() {
      String checksum = world.checksum();
      world = flock(!inJava());
      tick(BOIDS_TICKS);
      require(world.checksum().equals(checksum), "The two flocks differ");
    }
  }

  /** The example schelling, from its start. */
  public static class Schelling extends Model {
    private final WorldSpec spec = example("schelling");

    /** Makes a new town. */
    @Setup(Level.Invocation)
    public void load() {
      world = spec.load();
      if (inJava()) {
        JavaSchelling town = new JavaSchelling(world);
        world.system("move-in").replace(tick -> world.immediately(town::moveIn));
        world.system("settle").replace(tick -> world.immediately(town::settle));
      }
    }

    /** The two ways draw differently, so this fails the run unless the town has sorted itself. */
    @TearDown
    public void check() {
      long happy =
          world.group("happy").toList().stream()
              .filter(e -> (Boolean) world.get(e, "happy"))
              .count();
      require(happy > 950, "Only " + happy + " are happy");
    }
  }

  /** One tick of {@code position + velocity * dt}. */
  @Benchmark
  public void move(Movers model) {
    model.tick(1);
  }

  /** The first ticks of the flock. */
  @Benchmark
  public void boids(Boids model) {
    model.tick(BOIDS_TICKS);
  }

  /** The first ticks of the town. */
  @Benchmark
  public void schelling(Schelling model) {
    model.tick(SCHELLING_TICKS);
  }

  private static WorldSpec example(String name) {
    return WorldSpec.read(Path.of("examples", name + ".yaml"));
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalStateException(otherwise);
    }
  }

  static void report(Jmh jmh) throws RunnerException {
    jmh.measure(RulesBenchmark.class);
    System.out.println("| model | Java, microseconds | rules, microseconds | x Java |");
    System.out.println("|---|---|---|---|");
    for (String model : List.of("move", "boids", "schelling")) {
      double java = jmh.time(model, "java");
      double rules = jmh.time(model, "rules");
      System.out.printf(
          Locale.ROOT, "| %s | %,.0f | %,.0f | %.2f |%n", model, java, rules, rules / java);
    }
    System.out.printf(
        Locale.ROOT,
        "%nA tick of the rule move allocates %,.0f bytes for %,d entities.%n",
        jmh.allocated("move", "rules"),
        MOVERS);
  }
}
