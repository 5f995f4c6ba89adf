package dev.orrery.service.internal.worlds;

import dev.orrery.service.internal.store.DaemonThreads;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The production {@link Scheduler}: a thread pool that runs turns, and a timer thread that wakes
 * worlds for their next tick. Each world is in either queue at most once, which bounds the queues.
 *
 * <p>A tick cannot be interrupted, so a few slow worlds could occupy all threads. While turns are
 * queued, the pool therefore adds a thread for each turn that has run for 20 ms or more, and
 * shrinks again when that turn ends. The operating system then divides the CPU among the threads,
 * and favours those that use little of it.
 */
final class PoolScheduler implements Scheduler {
  private static final long LONG_TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
  private static final int MAX_EXTRA_THREADS = 256;

  private final int threads;
  private final ThreadPoolExecutor pool;
  private final ScheduledThreadPoolExecutor timer;
  private final Set<Turn> running = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean watching = new AtomicBoolean();
  private int extraThreads;

  PoolScheduler(int threads) {
    this.threads = threads;
    // A turn that is still running at shutdown may schedule another. That is not an error.
    RejectedExecutionHandler discard = new ThreadPoolExecutor.DiscardPolicy();
    pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            DaemonThreads.named("orrery-world-"),
            discard);
    timer = new ScheduledThreadPoolExecutor(1, DaemonThreads.named("orrery-timer-"), discard);
    timer.setRemoveOnCancelPolicy(true);
  }

  private final class Turn implements Runnable {
    private static final int SHORT = 0;
    private static final int LONG = 1;
    private static final int OVER = 2;

    private final Runnable work;
    private final AtomicInteger state = new AtomicInteger(SHORT);
    private long startNanos;

    Turn(Runnable work) {
      this.work = work;
    }

    @Override
    public void run() {
      startNanos = nanoTime();
      running.add(this);
      try {
        work.run();
      } finally {
        running.remove(this);
        if (state.getAndSet(OVER) == LONG) {
          resize(-1);
        }
      }
    }

    void replaceIfLong() {
      if (nanoTime() - startNanos >= LONG_TURN_NANOS && state.compareAndSet(SHORT, LONG)) {
        resize(1);
      }
    }
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public void execute(Runnable turn) {
    pool.execute(new Turn(turn));
    watchIfWaiting();
  }

  private void watchIfWaiting() {
    if (!watching.get() && !pool.getQueue().isEmpty() && watching.compareAndSet(false, true)) {
      var unused = timer.schedule(this::look, LONG_TURN_NANOS / 4, TimeUnit.NANOSECONDS);
    }
  }

  private void look() {
    watching.set(false);
    if (!pool.getQueue().isEmpty()) {
      running.forEach(Turn::replaceIfLong);
      watchIfWaiting();
    }
  }

  private synchronized void resize(int more) {
    extraThreads += more;
    int size = threads + Math.min(MAX_EXTRA_THREADS, Math.max(0, extraThreads));
    // The core size may never be above the maximum.
    if (size > pool.getMaximumPoolSize()) {
      pool.setMaximumPoolSize(size);
      pool.setCorePoolSize(size);
    } else {
      pool.setCorePoolSize(size);
      pool.setMaximumPoolSize(size);
    }
  }

  @Override
  public Runnable wakeAt(long nanos, Runnable task) {
    ScheduledFuture<?> wake = timer.schedule(task, nanos - nanoTime(), TimeUnit.NANOSECONDS);
    return () -> wake.cancel(false);
  }

  int busyCount() {
    return running.size();
  }

  void shutDown() {
    timer.shutdownNow();
    pool.shutdownNow();
  }
}
