package dev.orrery.service.internal.worlds;

import dev.orrery.service.internal.http.Problem;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The bounded queue of a world's requests, which also sees to it that one turn runs at a time. */
final class Mailbox {
  /** A request, and the reply that it owes. */
  record Letter(Runnable work, CompletableFuture<?> reply) {}

  private final String world;
  private final int capacity;
  private final Runnable scheduleTurn;
  private final Queue<Letter> letters = new ArrayDeque<>();

  /** At first the world's maker has the turn, which it ends once the world has its listeners. */
  private boolean scheduled = true;

  private boolean woken;
  private @Nullable RuntimeException refusal;

  Mailbox(String world, int capacity, Runnable scheduleTurn) {
    this.world = world;
    this.capacity = capacity;
    this.scheduleTurn = scheduleTurn;
  }

  /** The refusal of one request too many. */
  static Problem full(String world, int capacity) {
    return new Problem(
        Problem.Kind.BUSY,
        "The world '%s' has %d requests waiting. Try again shortly, or send fewer and larger ones."
            .formatted(world, capacity));
  }

  synchronized void post(Letter letter) {
    if (refusal != null) {
      letter.reply.completeExceptionally(refusal);
    } else if (letters.size() >= capacity) {
      letter.reply.completeExceptionally(full(world, capacity));
    } else {
      letters.add(letter);
      wake();
    }
  }

  /**
   * Adds work of the service's own, which a full or closed mailbox takes too. Each kind is posted
   * once at a time.
   */
  synchronized void postChore(Runnable work) {
    letters.add(new Letter(work, new CompletableFuture<>()));
    wake();
  }

  /** Sees to it that a turn begins after this call. */
  synchronized void wake() {
    woken = true;
    if (!scheduled) {
      scheduled = true;
      scheduleTurn.run();
    }
  }

  /** Begins a turn on the caller's thread, if the mailbox is open and none is running or due. */
  synchronized boolean tryBeginTurn() {
    if (scheduled || refusal != null) {
      return false;
    }
    scheduled = true;
    return true;
  }

  /** Begins a turn, and tells how many letters wait. */
  synchronized int beginTurn() {
    woken = false;
    return letters.size();
  }

  synchronized @Nullable Letter take() {
    return letters.poll();
  }

  /** Ends a turn. If there is more to do, the next goes behind those of the other worlds. */
  synchronized void endTurn(boolean more) {
    scheduled = false;
    if (more || woken || !letters.isEmpty()) {
      wake();
    }
  }

  synchronized boolean isClosed() {
    return refusal != null;
  }

  /** Refuses the letters that wait, and all later ones. */
  synchronized void close(RuntimeException reason) {
    refusal = reason;
    letters.forEach(letter -> letter.reply.completeExceptionally(reason));
    letters.clear();
  }
}
