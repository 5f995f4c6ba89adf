package dev.orrery.service.internal.worlds;

/** The threads that worlds share, and their clock. */
interface Scheduler {
  long nanoTime();

  /** Runs a turn after all that are already waiting. */
  void execute(Runnable turn);

  /** Runs a short task at a time, unless the returned action cancels it first. */
  Runnable wakeAt(long nanos, Runnable task);
}
