package dev.orrery.service.internal.worlds;

import java.util.concurrent.TimeUnit;

/**
 * Computes when the ticks of a running world are due, at a fixed rate. The caller passes in the
 * current time, so tests can control the clock.
 */
final class Pace {
  /**
   * A world that falls behind runs extra ticks to catch up, for at most this much delay. Beyond
   * that, it skips ticks.
   */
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

  /**
   * Makes the next tick due one period from now, so that a world does not catch up on the time that
   * it was paused.
   */
  void restart(long nowNanos) {
    dueNanos = nowNanos + periodNanos;
  }

  /**
   * Changes the tick rate. The next tick is due one new period after the last, or now if that time
   * has passed.
   */
  void change(double newRate, long nowNanos) {
    long waited = periodNanos == 0 ? 0 : nowNanos - (dueNanos - periodNanos);
    tickRate = newRate;
    periodNanos = Math.min(Math.round(1e9 / newRate), MAX_PERIOD_NANOS);
    dueNanos = nowNanos + Math.max(0, periodNanos - waited);
  }

  boolean isDue(long nowNanos) {
    return nowNanos - dueNanos >= 0;
  }

  /**
   * Advances the schedule past the tick that is due, and returns how late that tick is, in
   * nanoseconds.
   */
  long takeTick(long nowNanos) {
    long lag = nowNanos - dueNanos;
    long skipped = Math.max(0, lag - MAX_CATCH_UP_NANOS);
    dueNanos += skipped + periodNanos;
    droppedNanos += skipped;
    droppedTicks += droppedNanos / periodNanos;
    droppedNanos %= periodNanos;
    return lag;
  }

  /** Returns the number of ticks skipped since the last call. */
  long takeDroppedTicks() {
    long dropped = droppedTicks;
    droppedTicks = 0;
    return dropped;
  }
}
