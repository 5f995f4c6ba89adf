package dev.orrery.service.internal.worlds;

import dev.orrery.service.internal.store.Commit;

/**
 * Receives the events of one world while it is loaded in this process. Events are delivered in the
 * world's turn, so a listener may use the simulation.
 */
public interface WorldListener {
  /** Creates a listener for each world that is loaded, and receives the events of the registry. */
  interface Factory {
    /** Called when a world is added to this process's registry, whether loaded or asleep. */
    default void added(WorldEntry world) {}

    /**
     * Called when this process has created a world. Clients may be told only after the commit has
     * succeeded.
     */
    default void created(WorldInfo world, Commit commit) {}

    /**
     * Called when a world has been deleted or replaced. Clients may be told only after the commit
     * has succeeded.
     */
    default void deleted(WorldInfo world, Commit commit) {}

    /**
     * Creates the listener for a world. Called each time that the world is loaded, before it serves
     * any request.
     */
    WorldListener listenTo(WorldEntry entry, RunningWorld world);

    /** Called when a world has been deleted, or has left this process. */
    default void removed(WorldEntry world) {}
  }

  /** Called after a write or a tick has been flushed. */
  default void flushed() {}

  /** Called when a failure has stopped the world. {@link RunningWorld#info} has the details. */
  default void failed() {}

  /**
   * Called after each tick, with its duration and the number of ticks that were skipped before it
   * to keep up.
   */
  default void ticked(long nanos, long droppedTicks) {}

  /**
   * Returns the number of open client streams, which keep the world in memory. Any thread may call
   * this.
   */
  default int streamCount() {
    return 0;
  }

  /**
   * Called when the world is unloaded. The reason is {@code deleted}, or {@code shutdown} if the
   * world may be loaded again.
   */
  void closed(String reason);
}
