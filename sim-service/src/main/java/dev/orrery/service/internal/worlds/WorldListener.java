package dev.orrery.service.internal.worlds;

import dev.orrery.service.internal.store.Commit;

/**
 * Follows one world while it is in this process's memory. All calls come on the world's own turn.
 */
public interface WorldListener {
  /** Makes the listener of each world that is loaded. */
  interface Factory {
    /** A world has come to this process, awake or asleep. */
    default void added(WorldEntry world) {}

    /** A new world has been made here. It may be shown once the commit has ended well. */
    default void created(WorldInfo world, Commit commit) {}

    /** The same for a world that has been deleted or replaced. */
    default void deleted(WorldInfo world, Commit commit) {}

    /** Called each time that a world is loaded, before it is reachable. */
    WorldListener listenTo(WorldEntry entry, RunningWorld world);

    /** A world has been deleted, or has left this process. */
    default void removed(WorldEntry world) {}
  }

  /** A write or a tick has been flushed. */
  default void flushed() {}

  /** The world has stopped at a failure, which its info tells of. */
  default void failed() {}

  /** A tick has taken this long, after so many were dropped to keep up. */
  default void ticked(long nanos, long droppedTicks) {}

  /** How many clients it serves, for whom the world must stay in memory. Any thread may ask. */
  default int streamCount() {
    return 0;
  }

  /** The world has left memory: {@code deleted}, or {@code shutdown} if it may come back. */
  void closed(String reason);
}
