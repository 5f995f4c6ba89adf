package dev.orrery.ecs.internal.collections;

import java.util.Arrays;

/** Sorts entity ids. */
public final class Ids {
  private static final int WORDS_PER_ID = 4;

  private Ids() {}

  /**
   * Sorts ids, which all differ. Those of one world mostly lie close together, and are then set as
   * bits and read back, which takes a fraction of the time of a comparison sort.
   */
  public static void sort(long[] ids) {
    long descents = 0;
    for (int i = 1; i < ids.length; i++) {
      descents |= ids[i] - ids[i - 1];
    }
    if (descents >= 0) {
      return;
    }
    long least = Long.MAX_VALUE;
    long most = 0;
    for (long id : ids) {
      least = Math.min(least, id);
      most = Math.max(most, id);
    }
    long words = ((most - least) >>> 6) + 1;
    if (words > (long) WORDS_PER_ID * ids.length) {
      Arrays.sort(ids);
    } else {
      sortAsBits(ids, least, new long[(int) words]);
    }
  }

  private static void sortAsBits(long[] ids, long least, long[] words) {
    for (long id : ids) {
      // A shift of a long takes its distance modulo 64.
      words[(int) ((id - least) >>> 6)] |= 1L << (id - least);
    }
    for (int word = 0, at = 0; word < words.length; word++) {
      for (long bits = words[word]; bits != 0; bits &= bits - 1) {
        ids[at++] = least + ((long) word << 6) + Long.numberOfTrailingZeros(bits);
      }
    }
  }
}
