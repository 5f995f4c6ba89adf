package dev.orrery.service.internal.streams;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings events to one listener in this process: in order, once they are stored, and on a thread
 * that it has to itself meanwhile. Whatever the listener does, a world only adds to a bounded
 * queue.
 */
final class ListenerQueue {
  private static final Logger log = LoggerFactory.getLogger(ListenerQueue.class);

  /** A listener that is further behind than this loses what waits, and gets a reset. */
  static final int MAX_WAITING = 65_536;

  /**
   * @param weight how many of its events count as waiting
   */
  private record Waiting(
      String world, List<Event> events, int weight, CompletableFuture<Boolean> stored) {}

  private final BiConsumer<String, Event> listener;
  private final Executor threads;
  private final Queue<Waiting> queue = new ArrayDeque<>();
  private long waiting;
  private long failures;
  private CompletableFuture<Boolean> idle = CompletableFuture.completedFuture(true);
  private volatile boolean closed;

  ListenerQueue(BiConsumer<String, Event> listener, Executor threads) {
    this.listener = listener;
    this.threads = threads;
  }

  /**
   * Adds events; or, if too many wait, drops those and adds what {@code reset} gives in their
   * place.
   */
  synchronized void add(
      String world,
      List<Event> events,
      CompletableFuture<Boolean> stored,
      Supplier<List<Event>> reset) {
    if (waiting <= MAX_WAITING) {
      enqueue(new Waiting(world, events, events.size(), stored));
      return;
    }
    log.warn(
        "A listener to the world '{}' is {} events behind. It loses them, and gets a reset.",
        world,
        waiting);
    queue.clear();
    waiting = 0;
    addOpening(world, reset.get(), stored);
  }

  /** Adds a reset and the state that follows it, which is taken however large it is. */
  synchronized void addOpening(
      String world, List<Event> events, CompletableFuture<Boolean> stored) {
    // A second one that finds the first still waiting counts in full, or they could pile up.
    enqueue(new Waiting(world, events, queue.isEmpty() ? 1 : events.size(), stored));
  }

  private void enqueue(Waiting batch) {
    if (!closed) {
      queue.add(batch);
      waiting += batch.weight;
      if (idle.isDone()) {
        idle = new CompletableFuture<>();
        threads.execute(this::deliverAll);
      }
    }
  }

  private synchronized @Nullable Waiting take() {
    Waiting batch = queue.poll();
    if (batch == null) {
      idle.complete(true);
    } else {
      waiting -= batch.weight;
    }
    return batch;
  }

  private void deliverAll() {
    for (Waiting batch = take(); batch != null; batch = take()) {
      for (int i = 0; i < batch.events.size() && batch.stored.join() && !closed; i++) {
        deliver(batch.world, batch.events.get(i));
      }
    }
  }

  private void deliver(String world, Event event) {
    try {
      listener.accept(world, event);
    } catch (Throwable thrown) {
      // Kotlin throws checked exceptions unannounced. A listener that always throws must not fill
      // the log.
      if (Long.bitCount(++failures) == 1) {
        log.error(
            "A listener to the world '{}' threw, and goes on with the next event. Its failures so far: {}",
            world,
            failures,
            thrown);
      }
    }
  }

  /** Completes when nothing waits any more. */
  synchronized CompletableFuture<Boolean> whenIdle() {
    return idle;
  }

  boolean isClosed() {
    return closed;
  }

  synchronized void close() {
    closed = true;
    queue.clear();
  }
}
