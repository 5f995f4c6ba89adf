package dev.orrery.benchmarks;

import dev.orrery.benchmarks.library.Contender;
import dev.orrery.benchmarks.ticks.Game;
import dev.orrery.benchmarks.ticks.Script;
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

/**
 * A whole tick in each library, whose systems make the structural changes. Afterwards every entity
 * is compared with what the script gives, so all libraries are held to one result.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 8, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
    value = 1,
    jvmArgs = {"-Xms2g", "-Xmx2g"})
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH and the setup fill the fields.
public class TickBenchmark {
  @Param({"Orrery", "artemis-odb", "Fleks", "Dominion"})
  String library;

  @Param({"100000", "1000000"})
  int entities;

  @Param Script.Work work;

  @Param({"false", "true"})
  boolean scattered;

  private Script script;
  private Game game;
  private int ticks;

  @Setup
  public void fill() {
    script = new Script(work, entities, scattered);
    game = Game.of(library, script);
    System.gc();
  }

  @Benchmark
  public void tick() {
    game.tick();
    ticks++;
  }

  @TearDown
  public void check() {
    Tally expected = new Tally();
    for (int slot = 0; slot < entities; slot++) {
      boolean picked = script.picksOf(ticks).has(slot);
      double time = ageOf(slot) * Contender.DT;
      expected.count(
          slot + Contender.speed(slot) * time,
          time,
          picked && work == Script.Work.COMPONENT ? slot + 1 : 0,
          picked && work == Script.Work.TAG ? 1 : 0);
    }
    expected.expectFrom(game::survey, ticks);
  }

  /** How often the entity that has this slot now has moved. */
  private int ageOf(int slot) {
    int born = work == Script.Work.RENEWAL ? ticks : 0;
    while (born > 0 && !script.picksOf(born).has(slot)) {
      born--;
    }
    return ticks - born;
  }
}
