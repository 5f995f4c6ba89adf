package dev.orrery.ecs;

import dev.orrery.ecs.internal.Internal;
import java.util.function.LongFunction;
import java.util.random.RandomGenerator;

/** The tick that a system runs in. */
public final class Tick {
  private final long number;
  private final double dt;
  private final LongFunction<RandomGenerator> streams;

  /**
   * The tick with this number, and the random numbers of each entity by its id, or of the world by
   * 0.
   *
   * @hidden
   */
  @Internal
  public Tick(long number, double dt, LongFunction<RandomGenerator> streams) {
    this.streams = streams;
    this.number = number;
    this.dt = dt;
  }

  /** Which tick this is; the first is 1. */
  public long number() {
    return number;
  }

  /** The simulated seconds that each tick takes. */
  public double dt() {
    return dt;
  }

  /** The simulated seconds so far, this tick included. */
  public double time() {
    return number * dt;
  }

  /**
   * This system's random numbers in this tick. They depend on the world's seed, the tick and the
   * system's name alone, and each call goes on where the last one ended. Parallel work may not draw
   * from them.
   */
  public RandomGenerator random() {
    return streams.apply(0);
  }

  /**
   * This system's random numbers for one entity in this tick, which are the same in any order of
   * entities and on any number of threads. Each call begins the same numbers anew, so keep the
   * result to draw several.
   */
  public RandomGenerator random(Entity entity) {
    return streams.apply(entity.id());
  }
}
