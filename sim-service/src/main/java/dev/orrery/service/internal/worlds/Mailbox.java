package dev.orrery.service.internal.worlds;

import dev.orrery.service.internal.http.Problem;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The bounded request queue of one world, as in the actor model.
 *
 * <p>The mailbox also schedules the world's turns, and guarantees that at most one is queued or
 * running at a time. That is why a world needs no lock of its own. Any thread may post. A request
 * that finds the queue full is rejected at once, which gives clients backpressure.
 */
final class Mailbox {
  /** A queued request: the work to run, and the future for its reply. */
  record Message(Runnable work, CompletableFuture<?> reply) {}

  private final String world;
  private final int capacity;
  private final Runnable scheduleTurn;
  private final Queue<Message> messages = new ArrayDeque<>();

  /**
   * Whether a turn is queued or running. It starts as true, so that no turn can begin until the
   * thread that creates the world has attached its listeners and called {@link #endTurn}.
   */
  private boolean scheduled = true;

  private boolean woken;
  private @Nullable RuntimeException refusal;

  Mailbox(String world, int capacity, Runnable scheduleTurn) {
    this.world = world;
    this.capacity = capacity;
    this.scheduleTurn = scheduleTurn;
  }

  /** Creates the exception for a request that finds the mailbox full. */
  static Problem full(String world, int capacity) {
    return new Problem(
        Problem.Kind.BUSY,
        "The world '%s' has %d requests waiting. Try again shortly, or send fewer and larger ones."
            .formatted(world, capacity));
  }

  synchronized void post(Message message) {
    if (refusal != null) {
      message.reply.completeExceptionally(refusal);
    } else if (messages.size() >= capacity) {
      message.reply.completeExceptionally(full(world, capacity));
    } else {
      messages.add(message);
      wake();
    }
  }

  /**
   * Queues internal housekeeping, even if the mailbox is full or closed. The queue stays bounded
   * because callers have at most one task of each kind pending.
   */
  synchronized void postChore(Runnable work) {
    messages.add(new Message(work, new CompletableFuture<>()));
    wake();
  }

  /** Ensures that a turn begins after this call. */
  synchronized void wake() {
    woken = true;
    if (!scheduled) {
      scheduled = true;
      scheduleTurn.run();
    }
  }

  /**
   * Tries to begin a turn on the caller's thread. This succeeds if the mailbox is open and no turn
   * is queued or running.
   */
  synchronized boolean tryBeginTurn() {
    if (scheduled || refusal != null) {
      return false;
    }
    scheduled = true;
    return true;
  }

  /** Begins a scheduled turn, and returns the number of queued requests. */
  synchronized int beginTurn() {
    woken = false;
    return messages.size();
  }

  synchronized @Nullable Message take() {
    return messages.poll();
  }

  /** Ends a turn. If work remains, another turn is queued behind those of the other worlds. */
  synchronized void endTurn(boolean more) {
    scheduled = false;
    if (more || woken || !messages.isEmpty()) {
      wake();
    }
  }

  synchronized boolean isClosed() {
    return refusal != null;
  }

  /** Fails all queued requests, and all later ones, with this exception. */
  synchronized void close(RuntimeException reason) {
    refusal = reason;
    messages.forEach(message -> message.reply.completeExceptionally(reason));
    messages.clear();
  }
}
