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
 * A bounded queue that delivers events to one in-process listener, in order and only after they are
 * stored. While there are events, a pool thread is dedicated to the listener. The world's thread
 * only enqueues, so a slow or failing listener cannot hold it up.
 */
final class ListenerQueue {
  private static final Logger log = LoggerFactory.getLogger(ListenerQueue.class);

  /** If more events than this are queued, they are dropped and the listener receives a reset. */
  static final int MAX_WAITING = 65_536;

  /**
   * A queued batch of events.
   *
   * @param weight how many of its events count towards {@link #MAX_WAITING}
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
   * Queues events. If the queue is over its limit, this clears it and queues the events from {@code
   * reset} instead.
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

  /** Queues a reset and the initial state that follows it, however large that is. */
  synchronized void addOpening(
      String world, List<Event> events, CompletableFuture<Boolean> stored) {
    // It counts as one event only if the queue is empty. Otherwise several large states could pile
    // up.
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
      // Catch Throwable, since Kotlin throws undeclared checked exceptions. Log only at powers of
      // two, so that a
      // listener that always throws cannot fill the log.
      if (Long.bitCount(++failures) == 1) {
        log.error(
            "A listener to the world '{}' threw, and goes on with the next event. Its failures so far: {}",
            world,
            failures,
            thrown);
      }
    }
  }

  /** Returns a future that completes when all queued events have been delivered. */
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
