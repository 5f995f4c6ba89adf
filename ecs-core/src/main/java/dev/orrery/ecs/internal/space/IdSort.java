package dev.orrery.ecs.internal.space;

import java.util.Arrays;

/**
 * Sorts slots by their ids, which all differ. A comparison sort would cost more than the search
 * that found them, mostly in mispredicted branches. Ids that lie close together are ranked in a bit
 * set. Others tend to be spread evenly, so one pass into buckets nearly sorts them.
 */
final class IdSort {
  private static final int FEW = 4;
  private static final int MOVES_PER_SLOT = 8;
  private static final int WORDS = 512;

  /** A bit for each id from the least on, and a bit for each word in use. All 0 between calls. */
  private final long[] words = new long[WORDS];

  private final long[] usedWords = new long[WORDS / Long.SIZE];
  private final int[] ranks = new int[WORDS];

  private long[] ids = {};
  private long[] keys = {};
  private int[] sorted = {};
  private int[] starts = {};

  /** The first {@code count} slots in id order, in an array that the next call reuses. */
  int[] sort(int[] slots, int count, Points points) {
    long[] given = begin(count);
    for (int i = 0; i < count; i++) {
      given[i] = points.id(slots[i]);
    }
    return sort(slots, count, points.leastId, points.mostId);
  }

  /** The array in which the next sort expects the id of each slot that it is given. */
  long[] begin(int count) {
    if (count > sorted.length) {
      ids = new long[count + count / 2];
      keys = new long[ids.length];
      starts = new int[2 * ids.length + 1];
      sorted = new int[ids.length];
    }
    return ids;
  }

  /** The same for the ids given after {@link #begin}, none of which lies outside the bounds. */
  int[] sort(int[] slots, int count, long leastId, long mostId) {
    long range = mostId - leastId;
    if (count <= FEW) {
      for (int i = 0; i < count; i++) {
        sorted[i] = slots[i];
        keys[i] = ids[i];
      }
    } else if (range < WORDS * Long.SIZE) {
      rank(slots, count, leastId, (int) range);
      return sorted;
    } else {
      distribute(slots, count);
    }
    if (!insertAll(count)) {
      Arrays.sort(keys, 0, count);
      for (int i = 0; i < count; i++) {
        sorted[Arrays.binarySearch(keys, 0, count, ids[i])] = slots[i];
      }
    }
    return sorted;
  }

  // Shifts of a long take their distance modulo 64.
  private void rank(int[] slots, int count, long least, int range) {
    for (int i = 0; i < count; i++) {
      int bit = (int) (ids[i] - least);
      words[bit >>> 6] |= 1L << bit;
      usedWords[bit >>> 12] |= 1L << (bit >>> 6);
    }
    for (int group = 0, total = 0; group <= range >>> 12; group++) {
      for (long used = usedWords[group]; used != 0; used &= used - 1) {
        int word = group << 6 | Long.numberOfTrailingZeros(used);
        ranks[word] = total;
        total += Long.bitCount(words[word]);
      }
      usedWords[group] = 0;
    }
    for (int i = 0; i < count; i++) {
      int bit = (int) (ids[i] - least);
      sorted[ranks[bit >>> 6] + Long.bitCount(words[bit >>> 6] & ~(-1L << bit))] = slots[i];
    }
    for (int i = 0; i < count; i++) {
      words[(int) (ids[i] - least) >>> 6] = 0;
    }
  }

  private void distribute(int[] slots, int count) {
    long least = Long.MAX_VALUE;
    long most = 0;
    for (int i = 0; i < count; i++) {
      // Math.min and Math.max of longs are branches on Java 17.
      least += (ids[i] - least) & ((ids[i] - least) >> 63);
      most -= (most - ids[i]) & ((most - ids[i]) >> 63);
    }
    int shift =
        Math.max(0, Long.numberOfLeadingZeros(count) - Long.numberOfLeadingZeros(most - least));
    int buckets = (int) ((most - least) >>> shift) + 1;
    Arrays.fill(starts, 0, buckets + 1, 0);
    for (int i = 0; i < count; i++) {
      starts[(int) ((ids[i] - least) >>> shift) + 1]++;
    }
    for (int bucket = 1, total = 0; bucket < buckets; bucket++) {
      total += starts[bucket];
      starts[bucket] = total;
    }
    for (int i = 0; i < count; i++) {
      long id = ids[i];
      int at = starts[(int) ((id - least) >>> shift)]++;
      keys[at] = id;
      sorted[at] = slots[i];
    }
  }

  /** An insertion sort; false if it gave up before it could become quadratic. */
  private boolean insertAll(int count) {
    long movesLeft = (long) MOVES_PER_SLOT * count;
    for (int i = 1; i < count && movesLeft >= 0; i++) {
      long key = keys[i];
      int slot = sorted[i];
      int at = i;
      for (; at > 0 && keys[at - 1] > key; at--) {
        keys[at] = keys[at - 1];
        sorted[at] = sorted[at - 1];
      }
      keys[at] = key;
      sorted[at] = slot;
      movesLeft -= i - at;
    }
    return movesLeft >= 0;
  }
}
