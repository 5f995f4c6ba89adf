package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.World;
import dev.orrery.ecs.internal.access.FieldReader;
import java.util.List;

/**
 * Looks up the locations of the entities whose turns come next, and prefetches their fields into
 * the CPU cache. In a batch the cache misses overlap, whereas each turn would otherwise stall on
 * its own miss.
 */
final class Prefetcher {
  /** The batch size, which must be a power of two. */
  private static final int TURNS = 32;

  /**
   * With fewer entities than this, their fields stay in the CPU cache anyway and are not
   * prefetched.
   */
  private static final int LEAST_CROWD = 1 << 13;

  private final World world;
  private final FieldReader[] readers;
  private final long[] locations = new long[TURNS];

  /** A meaningless sum. Storing it keeps the JIT compiler from removing the reads as dead code. */
  @SuppressWarnings("UnusedVariable")
  private long fetched;

  Prefetcher(World world, List<FieldReader> readers) {
    this.world = world;
    this.readers = readers.toArray(FieldReader[]::new);
  }

  /**
   * Returns the location that this turn's entity had when its batch was fetched, which may be
   * stale. Call it for every turn, in order.
   */
  long locate(long[] ids, int turn) {
    if (turn % TURNS == 0) {
      fetch(ids, turn, Math.min(TURNS, ids.length - turn));
    }
    return locations[turn & (TURNS - 1)];
  }

  private void fetch(long[] ids, int from, int count) {
    for (int i = 0; i < count; i++) {
      locations[i] = world.access().locate(ids[from + i]);
    }
    for (int i = 0; ids.length >= LEAST_CROWD && i < readers.length; i++) {
      fetched += readers[i].prefetch(locations, count);
    }
  }
}
