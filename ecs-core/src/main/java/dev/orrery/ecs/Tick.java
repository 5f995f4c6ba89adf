package dev.orrery.ecs;

import dev.orrery.ecs.internal.Internal;

/** The tick that a system runs in. */
public final class Tick {
  private final long number;
  private final double dt;

  /**
   * The tick with this number.
   *
   * @hidden
   */
  @Internal
  public Tick(long number, double dt) {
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
}
