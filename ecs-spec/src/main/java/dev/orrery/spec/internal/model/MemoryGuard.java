package dev.orrery.spec.internal.model;

import dev.orrery.ecs.World;
import java.util.function.Supplier;

/**
 * Is told when a world is about to need memory, and may refuse by throwing. A host that runs many
 * worlds in one heap supplies the policy. Unless it is overridden, a method refuses nothing.
 */
public interface MemoryGuard {
  /** A write that spawns more entities than this tells the guard between its batches. */
  int SPAWNS_PER_BATCH = 1 << 14;

  /** Makes guards that refuse nothing. */
  Factory NONE = (world, definitions) -> new MemoryGuard() {};

  /** Makes the guard of each world. */
  interface Factory {
    /** The guard of a world, whose definitions are supplied as a plain tree. */
    MemoryGuard of(World world, Supplier<Object> definitions);
  }

  /** A tick is about to run. */
  default void beforeTick() {}

  /** Entities have been spawned, and more may follow. */
  default void afterSpawns() {}

  /** Does a write, which is undone if this throws. */
  default <T> T write(Supplier<T> write) {
    return write.get();
  }

  /** A write has been done or undone. */
  default void afterWrite() {}

  /** The running tick, write or read needs about this much for its lists, effects or result. */
  default void beforeHolding(long bytes) {}

  /** A search is about to make an index of about this size. */
  default void beforeIndexing(long bytes) {}
}
