package dev.orrery.service.internal.streams;

import dev.orrery.service.internal.memory.NoRoomException;
import dev.orrery.service.internal.worlds.RunningWorld;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/**
 * The events of one topic in one world, kept for all streams that share it. Only the world's turn
 * uses it.
 */
final class EventFeed {
  /** While it waits for a client to come back, it looks at this many changes and no more. */
  private static final long IDLE_CHANGES = 2_000_000;

  final TopicObserver watch;
  final Backlog backlog;

  /** The time that it has taken since {@link EventFeeds} last compared. */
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

  /** The world is gone. Its readers still get what was published. */
  void retire() {
    backlog.retire();
    watch.abandon();
  }
}
