package dev.orrery.ecs.internal.threads;

import java.util.IdentityHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the numbered parts of a job on the calling thread and on helpers, which all worlds share.
 *
 * <p>The caller takes parts like any helper, and waits only for parts that have begun. So a job
 * ends even if no helper comes, and a part may run a job of its own.
 */
public final class WorkerPool {
  /** Less work than this is done by the time that a helper has woken up and made a difference. */
  public static final long WORTHWHILE_NANOS = 150_000;

  private static final int SPINS = 2_000;

  /** The parts of a job. */
  public interface Parts {
    /** Runs one and throws nothing. False means that no later part is needed. */
    boolean run(int thread, int part);
  }

  /** A thread of the shared pool. */
  public static final class Worker extends Thread {
    private static final AtomicInteger COUNT = new AtomicInteger();

    @Nullable ParallelScope scope;

    /** The thread that began the work which this one is helping with, or null. */
    private @Nullable Thread origin;

    private final IdentityHashMap<Object, Object> scratch = new IdentityHashMap<>();

    private Worker(Runnable loop) {
      super(null, loop, "orrery-helper-" + COUNT.incrementAndGet(), 0, false);
      setDaemon(true);
    }

    /** An object that only this thread uses, until it leaves its job. */
    @SuppressWarnings("unchecked") // Each owner files one class of object.
    public <T> T scratch(Object owner, Supplier<T> maker) {
      Object known = scratch.get(owner);
      if (known == null) {
        known = maker.get();
        scratch.put(owner, known);
      }
      return (T) known;
    }
  }

  /** It has no queue, and no thread while nothing is split. */
  private static final class Pool {
    static final Executor HELPERS =
        new ThreadPoolExecutor(
            0,
            2 * Runtime.getRuntime().availableProcessors() + 2,
            10,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Worker::new);
  }

  public final int threads;

  /** Whether even the least work is shared out, as tests need it. */
  public final boolean eager;

  private final AtomicInteger vacancies;
  private long rounds;
  private long round;

  public WorkerPool(int threads, boolean eager) {
    this.threads = threads;
    this.eager = eager;
    this.vacancies = new AtomicInteger(threads - 1);
  }

  /** While helpers may be in the world, a number that was never given before; otherwise 0. */
  public long round() {
    return round;
  }

  /** Whether several threads may be in the world just now. */
  public boolean isSharing() {
    return round != 0;
  }

  /** The thread for which this one is working: itself, unless it is a helper. */
  public static Thread origin() {
    Thread current = Thread.currentThread();
    return current instanceof Worker helper && helper.origin != null ? helper.origin : current;
  }

  /** Throws what a callback threw on any thread, checked or not. */
  @SuppressWarnings("unchecked")
  public static <T extends Throwable> RuntimeException rethrow(Throwable thrown) throws T {
    throw (T) thrown;
  }

  /** Runs the parts from {@code first} to before {@code end}, each after all earlier have begun. */
  public void share(int first, int end, Parts parts) {
    if (round != 0) {
      new Job(first, end, parts).lead();
      return;
    }
    round = ++rounds;
    try {
      new Job(first, end, parts).lead();
    } finally {
      round = 0;
    }
  }

  private final class Job {
    private final Thread leader = Thread.currentThread();
    private final Thread origin = origin();
    private final AtomicInteger next;
    private final AtomicInteger helping = new AtomicInteger();
    private final int end;
    private final Parts parts;
    private int recruits;

    Job(int first, int end, Parts parts) {
      this.next = new AtomicInteger(first);
      this.end = end;
      this.parts = parts;
    }

    void lead() {
      try {
        for (int part = next.getAndIncrement(); part < end; part = next.getAndIncrement()) {
          recruit(end - part - 1);
          run(0, part);
        }
      } finally {
        next.set(end);
        awaitHelpers();
      }
    }

    private void run(int thread, int part) {
      if (!parts.run(thread, part)) {
        next.set(end);
      }
    }

    private void recruit(int partsLeft) {
      while (recruits < Math.min(threads - 1, partsLeft) && takeVacancy()) {
        int thread = ++recruits;
        try {
          Pool.HELPERS.execute(() -> help(thread));
        } catch (RejectedExecutionException allBusy) {
          vacancies.incrementAndGet();
        }
      }
    }

    private boolean takeVacancy() {
      int free = vacancies.get();
      return free > 0 && vacancies.compareAndSet(free, free - 1);
    }

    private void help(int thread) {
      Worker helper = (Worker) Thread.currentThread();
      helper.origin = origin;
      helping.incrementAndGet();
      try {
        for (int part = next.getAndIncrement(); part < end; part = next.getAndIncrement()) {
          run(thread, part);
        }
      } finally {
        helper.scratch.clear();
        helper.origin = null;
        vacancies.incrementAndGet();
        if (helping.decrementAndGet() == 0) {
          LockSupport.unpark(leader);
        }
      }
    }

    /** It cannot be interrupted: the world is not the leader's again until the helpers are out. */
    private void awaitHelpers() {
      // A helper's part may have a job of its own, which can use the processor meanwhile.
      vacancies.incrementAndGet();
      boolean interrupted = false;
      for (int spins = SPINS; helping.get() > 0; ) {
        if (spins > 0) {
          spins--;
          Thread.onSpinWait();
        } else {
          LockSupport.park(this);
          interrupted |= Thread.interrupted();
        }
      }
      vacancies.decrementAndGet();
      if (interrupted) {
        leader.interrupt();
      }
    }
  }
}
