package dev.orrery.service.internal.worlds;

import dev.orrery.service.internal.store.Daemons;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A fixed pool and a timer. Each world waits in either at most once, which bounds their queues. */
final class PoolScheduler implements Scheduler {
  private final ThreadPoolExecutor pool;
  private final ScheduledThreadPoolExecutor timer;

  PoolScheduler(int threads) {
    // A turn that outlasts the shutdown may ask for another, which is no error.
    RejectedExecutionHandler discard = new ThreadPoolExecutor.DiscardPolicy();
    pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Daemons.named("orrery-world-"),
            discard);
    timer = new ScheduledThreadPoolExecutor(1, Daemons.named("orrery-timer-"), discard);
    timer.setRemoveOnCancelPolicy(true);
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public void execute(Runnable turn) {
    pool.execute(turn);
  }

  @Override
  public Runnable wakeAt(long nanos, Runnable task) {
    ScheduledFuture<?> wake = timer.schedule(task, nanos - nanoTime(), TimeUnit.NANOSECONDS);
    return () -> wake.cancel(false);
  }

  int busyCount() {
    return pool.getActiveCount();
  }

  void shutDown() {
    timer.shutdownNow();
    pool.shutdownNow();
  }
}
