package dev.orrery.service.internal.worlds;

import java.util.concurrent.TimeUnit;

/** When the ticks of a running world are due. It reads no clock, so a test can be its clock. */
final class Pace {
  /** A world that is further behind than this drops the rest. */
  static final long MAX_CATCH_UP_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private static final long MAX_PERIOD_NANOS = TimeUnit.DAYS.toNanos(3650);

  private double tickRate;
  private long periodNanos;
  private long dueNanos;
  private long droppedTicks;
  private long droppedNanos;

  Pace(double tickRate, long nowNanos) {
    change(tickRate, nowNanos);
  }

  double tickRate() {
    return tickRate;
  }

  long dueNanos() {
    return dueNanos;
  }

  /** Makes the next tick due one period from now: time spent paused is not made up. */
  void restart(long nowNanos) {
    dueNanos = nowNanos + periodNanos;
  }

  /** Changes the pace. The next tick is due one new period after the last, and not in the past. */
  void change(double newRate, long nowNanos) {
    long waited = periodNanos == 0 ? 0 : nowNanos - (dueNanos - periodNanos);
    tickRate = newRate;
    periodNanos = Math.min(Math.round(1e9 / newRate), MAX_PERIOD_NANOS);
    dueNanos = nowNanos + Math.max(0, periodNanos - waited);
  }

  boolean isDue(long nowNanos) {
    return nowNanos - dueNanos >= 0;
  }

  /** Takes the tick that is due, and tells how late it is. */
  long takeTick(long nowNanos) {
    long lag = nowNanos - dueNanos;
    long skipped = Math.max(0, lag - MAX_CATCH_UP_NANOS);
    dueNanos += skipped + periodNanos;
    droppedNanos += skipped;
    droppedTicks += droppedNanos / periodNanos;
    droppedNanos %= periodNanos;
    return lag;
  }

  /** How many ticks were due and have been skipped, since this was last asked. */
  long takeDroppedTicks() {
    long dropped = droppedTicks;
    droppedTicks = 0;
    return dropped;
  }
}
