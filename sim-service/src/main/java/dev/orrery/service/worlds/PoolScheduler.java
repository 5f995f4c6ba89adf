package dev.orrery.service.worlds;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** A fixed pool and a timer. Each world waits in either at most once, which bounds their queues. */
final class PoolScheduler implements Scheduler {
  private final ExecutorService pool;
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
            daemons("orrery-world-"),
            discard);
    timer = new ScheduledThreadPoolExecutor(1, daemons("orrery-timer-"), discard);
    timer.setRemoveOnCancelPolicy(true);
  }

  // Daemons, so that a system that never returns cannot keep the process alive.
  private static ThreadFactory daemons(String prefix) {
    CustomizableThreadFactory factory = new CustomizableThreadFactory(prefix);
    factory.setDaemon(true);
    return factory;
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

  void shutDown() {
    timer.shutdownNow();
    pool.shutdownNow();
  }
}
