package dev.orrery.service.internal.streams;

import dev.orrery.service.internal.memory.NoRoomException;
import dev.orrery.service.internal.worlds.RunningWorld;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/**
 * The event source that all streams with the same {@link Topic} in one world share. It connects a
 * {@link TopicObserver}, which produces the events, to a {@link Backlog}, which buffers them. Only
 * the thread that is running the world uses it.
 */
final class EventFeed {
  /**
   * A feed without clients closes after processing this many changes, rather than wait longer for a
   * reconnect.
   */
  private static final long IDLE_CHANGES = 2_000_000;

  final TopicObserver watch;
  final Backlog backlog;

  /** The time spent in this feed since {@link EventFeeds} last checked the load. */
  long spentNanos;

  private final RunningWorld world;
  private final LongAdder published;
  private long idleChanges;

  EventFeed(TopicObserver watch, Backlog backlog, RunningWorld world, LongAdder published) {
    this.watch = watch;
    this.backlog = backlog;
    this.world = world;
    this.published = published;
  }

  void flushed(List<Event> emitted) {
    idleChanges = backlog.isIdle() ? idleChanges + watch.changedCount() : 0;
    if (idleChanges > IDLE_CHANGES) {
      backlog.close();
      return;
    }
    long start = System.nanoTime();
    watch.flushed(emitted, this::publish);
    spentNanos += System.nanoTime() - start;
  }

  void publish(List<Event> events) {
    if (!backlog.append(events, world.whenStored())) {
      throw new NoRoomException("Too many events wait to be sent.");
    }
    published.add(events.size());
  }

  /**
   * Shuts the feed down after its world has closed. Its readers still receive what was published.
   */
  void retire() {
    backlog.retire();
    watch.abandon();
  }
}
