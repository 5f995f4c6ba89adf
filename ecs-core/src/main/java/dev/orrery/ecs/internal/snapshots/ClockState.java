package dev.orrery.ecs.internal.snapshots;

import dev.orrery.ecs.internal.running.Clock;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.writes.CommandApplier;

/** The time, and the counters that go on from it. */
public final class ClockState implements WorldState {
  private static final long MAX_COUNTER = 1L << 53;

  /** The section "clock". */
  public record Counters(long tick, double dt, long nextId, long skipped, int pruneAt)
      implements Saved {
    @Override
    public void writeTo(SnapshotOutput out) {
      out.section("clock");
      out.word(tick);
      out.word(Double.doubleToLongBits(dt));
      out.word(nextId);
      out.word(skipped);
      out.count(pruneAt);
    }
  }

  private final Clock clock;
  private final Storage storage;
  private final CommandApplier commands;

  public ClockState(Clock clock, Storage storage, CommandApplier commands) {
    this.clock = clock;
    this.storage = storage;
    this.commands = commands;
  }

  static Counters read(SnapshotInput in) {
    in.section("clock");
    Counters read =
        new Counters(
            in.word(), Double.longBitsToDouble(in.word()), in.word(), in.word(), in.count());
    SnapshotInput.require(read.dt > 0 && Double.isFinite(read.dt), "its dt is not above 0");
    for (long counter : new long[] {read.tick, read.nextId - 1, read.skipped, read.pruneAt}) {
      SnapshotInput.require(counter >= 0 && counter < MAX_COUNTER, "a counter is out of range");
    }
    return read;
  }

  @Override
  public Counters save() {
    return new Counters(
        clock.tick, clock.dt, storage.nextId(), commands.skipped, storage.tables.pruneAt);
  }

  @Override
  public void restore(WorldImage image, boolean sameModules) {
    Counters saved = image.part(Counters.class);
    clock.tick = saved.tick;
    commands.skipped = saved.skipped;
    storage.resumeAt(saved.nextId);
    storage.tables.pruneAt = saved.pruneAt;
  }

  @Override
  public void addTo(Checksum checksum) {
    checksum.setTick(clock.tick);
  }
}
