package dev.orrery.service.internal.history;

import static java.util.Objects.requireNonNull;

import dev.orrery.service.internal.store.Checkpoint;
import dev.orrery.service.internal.store.StoreException;
import dev.orrery.service.internal.store.WorldLog;
import dev.orrery.spec.internal.model.SavedWorld;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the snapshots of one world on the background threads of {@link History}, and retries if
 * that fails. It holds at most two: one that is being written and one that waits. A newer snapshot
 * replaces the waiting one.
 */
final class Checkpointer {
  private static final Logger log = LoggerFactory.getLogger(Checkpointer.class);
  private static final long RETRY_MILLIS = 1000;

  /** The state of a world after one journal entry, captured in memory and not yet stored. */
  record Capture(SavedWorld saved, long seq, long journalBytes) {}

  private final History history;
  private final WorldLog world;
  private @Nullable Capture waiting;
  private int holds;
  private boolean busy;

  Checkpointer(History history, WorldLog world) {
    this.history = history;
    this.world = world;
  }

  /** Whether a new snapshot would be written promptly, and so would not occupy memory for long. */
  boolean hasRoom() {
    return isIdle() && history.hasIdleWriter();
  }

  synchronized boolean isIdle() {
    return !busy;
  }

  /**
   * Queues a snapshot for writing. Once it is written, this many {@linkplain WorldLog#hold holds}
   * on the log are released.
   */
  synchronized void save(Capture capture, int releasing) {
    waiting = capture;
    holds += releasing;
    if (!busy) {
      busy = true;
      history.writeLater(this::saveWaiting, 0);
    }
  }

  /**
   * Writes a snapshot on the calling thread. The caller must add the returned checkpoint to the
   * log.
   */
  Checkpoint write(Capture capture) {
    return history.write(capture.saved, capture.seq, capture.journalBytes);
  }

  private void saveWaiting() {
    Capture capture;
    int releasing;
    synchronized (this) {
      capture = requireNonNull(waiting);
      releasing = holds;
    }
    boolean again = !world.isClosed() && !trySave(capture);
    if (again && releasing > 0) {
      world.stall();
    }
    synchronized (this) {
      if (!again) {
        holds -= releasing;
        waiting = capture.equals(waiting) ? null : waiting;
      }
      busy = waiting != null;
      if (busy) {
        history.writeLater(this::saveWaiting, again ? RETRY_MILLIS : 0);
      }
    }
    if (!again) {
      world.release(releasing);
    }
  }

  private boolean trySave(Capture capture) {
    try {
      world.add(write(capture));
      return true;
    } catch (StoreException storeAway) {
      return false;
    } catch (RuntimeException | OutOfMemoryError e) {
      log.error("A snapshot could not be written, and will be tried again", e);
      return false;
    }
  }
}
