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
 * The thread that commits the batches of all worlds. Those that came in during one commit share the
 * next. Each world waits here at most once, which bounds both queues.
 */
final class Committer implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Committer.class);

  /** How often mere progress is stored, and what failed is tried again. */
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

  /** Whether the store took nothing when it was last tried. */
  boolean isAway() {
    return away;
  }

  boolean mayLoseCommits() {
    return database.isServer();
  }

  void noteStall() {
    stalledMillis = System.currentTimeMillis();
  }

  /** When a batch was last left waiting. */
  long stalledMillis() {
    return stalledMillis;
  }

  long commitCount() {
    return commits.sum();
  }

  /** Has a log's batch committed now, or in the next round. */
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
        // Above all a full heap. If this thread ended, every write would hang.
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
    // Each alone, so that one that does not fit on the disk keeps no other from it.
    for (CommitBatch batch : singly) {
      // A deletion is what makes room on a full disk.
      if (away && (database.isServer() || !batch.deletes)) {
        batch.log.stall();
      } else if (!tryCommit(List.of(batch))) {
        batch.log.stall();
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

  /** Tries once more to commit all that waits. */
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
