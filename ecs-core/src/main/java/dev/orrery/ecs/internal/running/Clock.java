package dev.orrery.ecs.internal.running;

/** A world's simulated time. */
public final class Clock {
  /** The simulated seconds that each tick takes. */
  public final double dt;

  /** Finished ticks, and the one under way. */
  public long tick;

  public Clock(double dt) {
    this.dt = dt;
  }
}
