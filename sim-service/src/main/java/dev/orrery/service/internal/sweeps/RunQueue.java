package dev.orrery.service.internal.sweeps;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.study.SweepPlan;
import java.lang.ref.SoftReference;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The work queue from which worker threads take the runs of sweeps. It serves the running sweeps
 * round-robin, so that a long one does not delay the others. It is thread-safe, and is refreshed
 * from the database.
 */
final class RunQueue {
  /** A sweep that is running. */
  static final class Job {
    final long id;
    final SweepPlan plan;
    final @Nullable Long snapshot;
    private final BitSet taken;
    private int next;
    volatile boolean over;

    /**
     * Caches the snapshot that runs start from. The garbage collector may clear it when memory is
     * short.
     */
    volatile SoftReference<@Nullable SavedWorld> state = new SoftReference<>(null);

    Job(Sweep sweep, SweepPlan plan, BitSet finished) {
      this.id = sweep.id();
      this.snapshot = sweep.snapshot();
      this.plan = plan;
      this.taken = finished;
    }
  }

  /** One run of a job. */
  record Task(Job job, int run) {}

  private final SweepTable table;
  private final Object refreshing = new Object();
  private final Map<Long, Job> jobs = new LinkedHashMap<>();
  private NodeShare share = NodeShare.NONE;

  RunQueue(SweepTable table) {
    this.table = table;
  }

  /**
   * Reloads the running sweeps from the database, which other processes may have changed, and
   * adopts this node's current share.
   */
  void refresh(NodeShare now) {
    synchronized (refreshing) {
      Map<Long, Job> running = new HashMap<>();
      boolean reshared;
      synchronized (this) {
        running.putAll(jobs);
        reshared = !now.equals(share);
      }
      List<Sweep> sweeps = table.running();
      running.keySet().retainAll(sweeps.stream().map(Sweep::id).collect(Collectors.toSet()));
      Map<Job, BitSet> news = new HashMap<>();
      for (Sweep sweep : sweeps) {
        try {
          Job job = running.get(sweep.id());
          if (job == null) {
            running.put(sweep.id(), new Job(sweep, table.plan(sweep), table.finished(sweep)));
          } else if (reshared) {
            news.put(job, table.finished(sweep));
          }
        } catch (WorldException deletedMeanwhile) {
          // A deleted sweep has no runs left to do.
        }
      }
      adopt(running, news, now);
    }
  }

  private synchronized void adopt(
      Map<Long, Job> running, Map<Job, BitSet> finished, NodeShare now) {
    jobs.values().forEach(job -> job.over = !running.containsKey(job.id));
    jobs.values().removeIf(job -> job.over);
    jobs.putAll(running);
    finished.forEach(
        (job, runs) -> {
          job.taken.or(runs);
          job.next = 0;
        });
    share = now;
    if (!jobs.isEmpty()) {
      notifyAll();
    }
  }

  /** Blocks until a run is available, and takes it. */
  synchronized Task take() throws InterruptedException {
    while (true) {
      for (Job job : jobs.values()) {
        job.next = share.nextFree(job.taken, job.next);
        if (job.next < job.plan.total()) {
          job.taken.set(job.next);
          jobs.remove(job.id);
          jobs.put(job.id, job);
          return new Task(job, job.next);
        }
      }
      wait();
    }
  }
}
