package dev.orrery.spec.internal.expression.runtime;

import dev.orrery.ecs.World;
import dev.orrery.ecs.internal.Draws;
import java.util.function.Supplier;

/**
 * Tracks the current occasion, which is one tick, one write from outside, or one read. Each
 * occasion gets a fresh work budget and its own random streams, derived from the world's seed.
 * Reads are counted separately, so a reader cannot affect the random numbers that change the world.
 */
public final class Occasions {
  private final World world;
  private final WorkBudget work;
  private long tick = -1;

  /** The accepted writes since the last tick began. */
  private long writes;

  private long reads;

  public Occasions(World world, WorkBudget work) {
    this.world = world;
    this.work = work;
  }

  /**
   * Resets the write count and the budget if a new tick has begun, which Java code can cause
   * without telling this class.
   */
  private void catchUp() {
    if (tick != world.getTick()) {
      tick = world.getTick();
      writes = 0;
      work.allow(WorkBudget.PER_TICK);
    }
  }

  /** Returns the random stream of a named rule or probe in this tick. */
  public long inTick(String name) {
    catchUp();
    return Draws.stream(Draws.stream(world.getSeed(), tick), name);
  }

  /**
   * Returns the random stream for a name in the current write, or in the flush that follows a write
   * or a tick.
   */
  public long inWrite(String name) {
    return Draws.stream(inTick(name), writes);
  }

  /**
   * Runs a write from outside with a fresh budget. Only a write that succeeds advances the random
   * streams.
   */
  public <T> T write(Supplier<T> write) {
    catchUp();
    work.allow(WorkBudget.PER_TICK);
    writes++;
    boolean accepted = false;
    try {
      T result = write.get();
      accepted = true;
      return result;
    } finally {
      writes -= accepted ? 0 : 1;
    }
  }

  /**
   * Returns the number of writes accepted in this tick, which determines the random streams of the
   * next write.
   */
  public long writesInTick() {
    return tick == world.getTick() ? writes : 0;
  }

  /** Restores the number of writes accepted in the current tick. */
  public void restore(long writesInTick) {
    catchUp();
    writes = writesInTick;
  }

  /** Begins a read. */
  public void beginRead() {
    catchUp();
    work.allow(WorkBudget.PER_READ);
  }

  /** Returns a new random stream for an expression that is evaluated in a read. */
  public long inRead() {
    return Draws.stream(Draws.stream(~world.getSeed(), "read"), ++reads);
  }

  /**
   * Returns the random stream of a timed call. It does not depend on the tick in which the call
   * runs.
   */
  public long inTimedCall(long number) {
    catchUp();
    return Draws.stream(Draws.stream(world.getSeed(), "later"), number);
  }
}
