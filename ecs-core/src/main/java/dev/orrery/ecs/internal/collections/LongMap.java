package dev.orrery.ecs.internal.collections;

/** An open-addressing map from ids, which are never 0, to longs. */
public final class LongMap {
  public static final long ABSENT = -1;
  private static final int MIN_PAIRS = 8;

  private long[] pairs = new long[2 * MIN_PAIRS];
  private int size;

  public int size() {
    return size;
  }

  public long get(long key) {
    if (size == 0) {
      return ABSENT;
    }
    int at = find(key);
    return pairs[at] == 0 ? ABSENT : pairs[at + 1];
  }

  public boolean contains(long key) {
    return size > 0 && pairs[find(key)] != 0;
  }

  public void put(long key, long value) {
    int at = find(key);
    pairs[at + 1] = value;
    if (pairs[at] == 0) {
      pairs[at] = key;
      if (++size * 4L > pairs.length) {
        rehash(pairs.length * 2);
      }
    }
  }

  public void remove(long key) {
    int hole = find(key);
    if (pairs[hole] == 0) {
      return;
    }
    // Later keys of the same run move back, so that a search never stops at the hole too early.
    int mask = pairs.length - 1;
    for (int at = (hole + 2) & mask; pairs[at] != 0; at = (at + 2) & mask) {
      if (((at - home(pairs[at])) & mask) >= ((at - hole) & mask)) {
        pairs[hole] = pairs[at];
        pairs[hole + 1] = pairs[at + 1];
        hole = at;
      }
    }
    pairs[hole] = 0;
    if (--size * 32L < pairs.length && pairs.length > 2 * MIN_PAIRS) {
      rehash(pairs.length / 2);
    }
  }

  public void clear() {
    if (size > 0) {
      pairs = new long[2 * MIN_PAIRS];
      size = 0;
    }
  }

  public long[] keys() {
    long[] keys = new long[size];
    int count = 0;
    for (int at = 0; at < pairs.length; at += 2) {
      if (pairs[at] != 0) {
        keys[count++] = pairs[at];
      }
    }
    return keys;
  }

  // The length is part of the hash: otherwise keys taken in one map's order pile up in a smaller.
  private int home(long key) {
    long hash = (key + pairs.length) * 0x9E3779B97F4A7C15L;
    return (int) (((hash ^ (hash >>> 32)) * 0xD6E8FEB86659FD93L) >>> 32) & (pairs.length - 2);
  }

  private int find(long key) {
    int at = home(key);
    while (pairs[at] != key && pairs[at] != 0) {
      at = (at + 2) & (pairs.length - 1);
    }
    return at;
  }

  private void rehash(int length) {
    long[] old = pairs;
    pairs = new long[length];
    for (int from = 0; from < old.length; from += 2) {
      if (old[from] != 0) {
        int at = find(old[from]);
        pairs[at] = old[from];
        pairs[at + 1] = old[from + 1];
      }
    }
  }
}
