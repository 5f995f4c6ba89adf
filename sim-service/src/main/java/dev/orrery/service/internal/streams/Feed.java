package dev.orrery.service.internal.streams;

import dev.orrery.service.internal.worlds.RunningWorld;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/**
 * The events of one topic in one world, kept for all streams that share it. Only the world's turn
 * uses it.
 */
record Feed(Watch watch, Backlog backlog, RunningWorld world, LongAdder published) {
  void publish(List<Event> events) {
    published.add(events.size());
    backlog.append(events, world.whenStored());
  }

  /** The world is gone. Its readers still get what was published. */
  void retire() {
    backlog.retire();
    watch.abandon();
  }
}
