package dev.orrery.service.internal.store;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that writes the batches of all worlds to the database, using group commit: batches
 * that arrive during one transaction share the next.
 *
 * <p>A batch that a request waits for is committed as soon as possible. Others, such as those that
 * only record ticks, wait for the next periodic round. Each world is in either queue at most once,
 * which bounds the queues.
 *
 * <p>If a shared transaction fails, its batches are retried one at a time. A batch that still fails
 * marks its {@link WorldLog} as stalled, and is retried every round. A small heartbeat write
 * distinguishes a bad batch from a database that is unavailable.
 */
final class Committer implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Committer.class);

  /** How often batches that nobody waits for are committed, and failed ones are retried. */
  private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(700);

  private static final long CLOSE_MILLIS = 3000;

  private final Database database;
  private final BatchWriter writer;
  private final Thread thread = new Thread(this::run, "orrery-store");
  private final LongAdder commits = new LongAdder();

  private final Set<WorldLog> awaited = new LinkedHashSet<>();
  private final Set<WorldLog> patient = new LinkedHashSet<>();
  private long roundNanos = System.nanoTime() + ROUND_NANOS;
  private boolean closing;
  private volatile boolean away;
  private volatile long stalledMillis;

  Committer(Database database, Retention retention) {
    this.database = database;
    this.writer = new BatchWriter(database, retention);
    thread.setDaemon(true);
    thread.start();
  }

  /** Whether the database rejected the last heartbeat write, because it is unreachable or full. */
  boolean isAway() {
    return away;
  }

  boolean mayLoseCommits() {
    return database.isServer();
  }

  void noteStall() {
    stalledMillis = System.currentTimeMillis();
  }

  /** Returns when a batch last stalled, in epoch milliseconds. */
  long stalledMillis() {
    return stalledMillis;
  }

  long commitCount() {
    return commits.sum();
  }

  /** Queues a log's batch for an immediate commit, or for the next periodic round. */
  synchronized void schedule(WorldLog world, boolean now) {
    if (!now) {
      patient.add(world);
    } else if (awaited.add(world)) {
      notifyAll();
    }
  }

  private void run() {
    for (boolean last = false; !last; ) {
      List<WorldLog> due = List.of();
      try {
        synchronized (this) {
          due = awaitDue();
          last = closing;
        }
        commit(due.stream().map(WorldLog::take).filter(Objects::nonNull).toList());
      } catch (Throwable thrown) {
        // This is most likely an OutOfMemoryError. The thread must survive, or every write would
        // hang.
        recover(due, thrown);
      }
    }
  }

  private void recover(List<WorldLog> due, Throwable thrown) {
    while (true) {
      try {
        due.forEach(world -> schedule(world, false));
        log.error("A round of commits failed, and will be tried again", thrown);
        return;
      } catch (OutOfMemoryError stillFull) {
        LockSupport.parkNanos(ROUND_NANOS);
      }
    }
  }

  private synchronized List<WorldLog> awaitDue() {
    while (awaited.isEmpty() && !closing && roundNanos - System.nanoTime() > 0) {
      try {
        TimeUnit.NANOSECONDS.timedWait(this, roundNanos - System.nanoTime());
      } catch (InterruptedException e) {
        closing = true;
      }
    }
    if (closing || roundNanos - System.nanoTime() <= 0) {
      roundNanos = System.nanoTime() + ROUND_NANOS;
      awaited.addAll(patient);
      patient.clear();
    }
    List<WorldLog> due = List.copyOf(awaited);
    awaited.clear();
    return due;
  }

  private void commit(List<CommitBatch> batches) {
    Map<Boolean, List<CommitBatch>> byTrouble =
        batches.stream().collect(Collectors.partitioningBy(batch -> batch.log.isStalled()));
    List<CommitBatch> fresh = requireNonNull(byTrouble.get(false));
    List<CommitBatch> singly = new ArrayList<>(requireNonNull(byTrouble.get(true)));
    if (!fresh.isEmpty() && !tryCommit(fresh)) {
      singly.addAll(fresh);
    }
    if (away || !singly.isEmpty()) {
      away = !hasPulse();
    }
    // Retry one at a time, so that a batch that does not fit on the disk does not block the others.
    for (CommitBatch batch : singly) {
      // SQLite still attempts deletions, because they are what frees a full disk.
      if (away && (database.isServer() || !batch.deletes)) {
        batch.log.failed(batch);
      } else if (!tryCommit(List.of(batch))) {
        batch.log.failed(batch);
        away = !hasPulse();
      }
    }
  }

  private boolean tryCommit(List<CommitBatch> batches) {
    Map<CommitBatch, BatchWriter.Refusal> refused;
    try {
      refused = writer.commit(batches);
    } catch (StoreException storeAway) {
      return false;
    } catch (RuntimeException | OutOfMemoryError e) {
      log.error("A commit failed, and will be tried again", e);
      return false;
    }
    commits.increment();
    for (CommitBatch batch : batches) {
      BatchWriter.Refusal why = refused.get(batch);
      if (why != null) {
        batch.log.refused(batch, why);
      } else {
        batch.log.committed(batch);
      }
    }
    return true;
  }

  private boolean hasPulse() {
    try {
      database.write(
          sql -> sql.update("UPDATE pulse SET beaten_at = ?", System.currentTimeMillis()));
      return true;
    } catch (RuntimeException | OutOfMemoryError e) {
      return false;
    }
  }

  /** Makes a last attempt to commit all pending batches, and stops the thread. */
  @Override
  public void close() {
    synchronized (this) {
      closing = true;
      notifyAll();
    }
    try {
      thread.join(CLOSE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
