package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.World;
import dev.orrery.ecs.internal.access.FieldReader;
import java.util.List;

/**
 * Looks up the locations of the entities whose turns come next, and brings their numbers into the
 * processor's cache. Side by side the misses overlap; each turn would wait for its own.
 */
final class Prefetcher {
  /** A power of two. */
  private static final int TURNS = 32;

  /** The numbers of fewer entities stay in the cache. */
  private static final int LEAST_CROWD = 1 << 13;

  private final World world;
  private final FieldReader[] readers;
  private final long[] locations = new long[TURNS];

  /** Means nothing. Storing it keeps the compiler from dropping the reads. */
  @SuppressWarnings("UnusedVariable")
  private long fetched;

  Prefetcher(World world, List<FieldReader> readers) {
    this.world = world;
    this.readers = readers.toArray(FieldReader[]::new);
  }

  /**
   * The location that the entity of this turn has had a few turns ago. It must be asked for every
   * turn.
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
