package dev.orrery.spec.internal.expression.runtime;

import dev.orrery.ecs.World;
import dev.orrery.ecs.internal.Draws;
import java.util.function.Supplier;

/**
 * Tells which tick, write or read is under way, and so what it may spend and where it draws from.
 * Reads are counted apart, so no reader can shift a draw that changes the world.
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

  /** Notices a new tick, which Java code may have begun. */
  private void catchUp() {
    if (tick != world.getTick()) {
      tick = world.getTick();
      writes = 0;
      work.allow(WorkBudget.PER_TICK);
    }
  }

  /** The stream of a rule or probe in this tick. */
  public long inTick(String name) {
    catchUp();
    return Draws.stream(Draws.stream(world.getSeed(), tick), name);
  }

  /** The stream of a name in the write under way, or in the flush after a write or a tick. */
  public long inWrite(String name) {
    return Draws.stream(inTick(name), writes);
  }

  /** Does an outside write. Only one that succeeds moves the streams on. */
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

  /** How many writes this tick has seen, which decides the draws of the next. */
  public long writesInTick() {
    return tick == world.getTick() ? writes : 0;
  }

  /** Goes on in a tick that has seen this many writes. */
  public void restore(long writesInTick) {
    catchUp();
    writes = writesInTick;
  }

  /** Begins a read. */
  public void beginRead() {
    catchUp();
    work.allow(WorkBudget.PER_READ);
  }

  /** A new stream for an expression of a read. */
  public long inRead() {
    return Draws.stream(Draws.stream(~world.getSeed(), "read"), ++reads);
  }

  /** The stream of a timed call, which does not depend on the tick that it falls in. */
  public long inTimedCall(long number) {
    catchUp();
    return Draws.stream(Draws.stream(world.getSeed(), "later"), number);
  }
}
