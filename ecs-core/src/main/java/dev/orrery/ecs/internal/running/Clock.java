package dev.orrery.ecs.internal.running;

import dev.orrery.ecs.Tick;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import java.util.function.Consumer;

/** A world's simulated time. */
public final class Clock {
  /** The simulated seconds that each tick takes. */
  public final double dt;

  /** With the tick, it decides all random numbers. */
  public final long seed;

  /** Finished ticks, and the one under way. */
  public long tick;

  /** Hears the name of each system, observer or timed call that has just run. */
  public Consumer<String> afterWriter = name -> {};

  public Clock(double dt, long seed) {
    this.dt = dt;
    this.seed = seed;
  }

  /** The tick under way, as one system sees it. */
  Tick tickOf(SystemEntry system, ThreadGuard guard) {
    return new Tick(tick, dt, new SystemStreams(guard, this, system.name));
  }
}
