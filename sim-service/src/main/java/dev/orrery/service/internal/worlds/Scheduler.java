package dev.orrery.service.internal.worlds;

/** The threads and the clock that all worlds share. */
interface Scheduler {
  long nanoTime();

  /** Queues a turn behind all those that are already waiting. */
  void execute(Runnable turn);

  /**
   * Schedules a short task for a time on the {@link #nanoTime} clock, and returns an action that
   * cancels it.
   */
  Runnable wakeAt(long nanos, Runnable task);
}
