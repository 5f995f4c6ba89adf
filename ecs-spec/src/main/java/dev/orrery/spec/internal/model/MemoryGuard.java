package dev.orrery.spec.internal.model;

import dev.orrery.ecs.World;
import java.util.function.Supplier;

/**
 * A set of callbacks that run when a world is about to need memory, and that may reject the work by
 * throwing. A host that runs many worlds in one heap implements the policy. The default methods
 * allow everything.
 */
public interface MemoryGuard {
  /** The batch size of a large spawn. {@link #afterSpawns} is called after each batch. */
  int SPAWNS_PER_BATCH = 1 << 14;

  /** A factory for guards that allow everything. */
  Factory NONE = (world, definitions) -> new MemoryGuard() {};

  /** Makes the guard of each world. */
  interface Factory {
    /**
     * Creates the guard for a world. The supplier returns the world's definitions as a tree of maps
     * and lists.
     */
    MemoryGuard of(World world, Supplier<Object> definitions);
  }

  /** Called before each tick. */
  default void beforeTick() {}

  /** Called after entities have been spawned. The same write may go on to spawn more. */
  default void afterSpawns() {}

  /** Runs a write. If this method throws, the write is rolled back. */
  default <T> T write(Supplier<T> write) {
    return write.get();
  }

  /** Called after a write has been committed or rolled back. */
  default void afterWrite() {}

  /**
   * Called when the current tick, write or read needs about this many bytes for its lists, effects
   * or result.
   */
  default void beforeHolding(long bytes) {}

  /** Called before a search builds an index of about this many bytes. */
  default void beforeIndexing(long bytes) {}
}
