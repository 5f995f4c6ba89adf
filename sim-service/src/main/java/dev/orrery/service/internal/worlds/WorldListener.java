package dev.orrery.service.internal.worlds;

/** Follows one world on this node. All calls come on the world's own turn. */
public interface WorldListener {
  /** Makes the listener of each new world. */
  interface Factory {
    /** Called before the world is reachable. */
    WorldListener listenTo(RunningWorld world);
  }

  /** A write or a tick has been flushed. */
  default void flushed() {}

  /** A tick has taken this long. */
  default void ticked(long nanos) {}

  /** The world is gone: {@code deleted}, or {@code shutdown}. */
  void closed(String reason);
}
