package dev.orrery.ecs.internal.collections;

import java.util.Arrays;

/**
 * A growing set of small numbers. Unlike a {@link java.util.BitSet} it keeps no count as it goes.
 */
public final class Bits {
  private long[] words = LongList.EMPTY;

  /** The words from this one on are 0. */
  private int used;

  public boolean isEmpty() {
    return used == 0;
  }

  // A shift of a long takes its distance modulo 64.
  public boolean contains(int index) {
    return index >>> 6 < used && (words[index >>> 6] & 1L << index) != 0;
  }

  /** False if it was there. */
  public boolean add(int index) {
    int word = index >>> 6;
    if (word >= used) {
      use(word);
    }
    long before = words[word];
    words[word] = before | 1L << index;
    return (before & 1L << index) == 0;
  }

  private void use(int word) {
    if (word >= words.length) {
      words = Arrays.copyOf(words, 2 * word + 1);
    }
    used = Math.min(words.length, 2 * word + 1);
  }

  public void clear() {
    Arrays.fill(words, 0, used, 0);
    used = 0;
  }

  /** Gives back its room. It must be empty. */
  public void trim() {
    words = LongList.EMPTY;
  }
}
