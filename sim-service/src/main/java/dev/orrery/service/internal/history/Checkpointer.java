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
 * Stores the snapshots of one world off its thread. It holds two at most: a newer one takes the
 * place of one that still waits.
 */
final class Checkpointer {
  private static final Logger log = LoggerFactory.getLogger(Checkpointer.class);
  private static final long RETRY_MILLIS = 1000;

  /** A world as it was after one journal entry. */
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

  /** Whether a snapshot would be stored soon, and so not hold its memory for long. */
  boolean hasRoom() {
    return isIdle() && history.hasIdleWriter();
  }

  synchronized boolean isIdle() {
    return !busy;
  }

  /** Stores it soon, and then releases this many holds of the log. */
  synchronized void save(Capture capture, int releasing) {
    waiting = capture;
    holds += releasing;
    if (!busy) {
      busy = true;
      history.writeLater(this::saveWaiting, 0);
    }
  }

  /** Stores its bytes on this thread. The result is for the log. */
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
