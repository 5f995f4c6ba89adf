package dev.orrery.ecs.internal.collections;

import java.util.Arrays;

/**
 * A map from ids to longs, in which 0 stands for no value. Entities that were spawned together tend
 * to be used together, so neighbouring ids share a block of one cache line, and only blocks are
 * hashed.
 */
public final class IdMap {
  private static final int BLOCK_BITS = 3;
  private static final int BLOCK = 1 << BLOCK_BITS;

  /** From the number of a block, plus 1, to its start in {@link #values}. */
  private final LongMap starts = new LongMap();

  /** A free block is all 0, but for its first value: the start of the next free one. */
  private long[] values = LongList.EMPTY;

  private int used;
  private int free = -1;
  private int size;

  int size() {
    return size;
  }

  public long get(long id) {
    long start = starts.get(blockOf(id));
    return start < 0 ? 0 : values[(int) start + offsetOf(id)];
  }

  /** Stores a value that is not 0, and returns the one that was there. */
  public long put(long id, long value) {
    long start = starts.get(blockOf(id));
    int at = (start < 0 ? allocate(blockOf(id)) : (int) start) + offsetOf(id);
    long old = values[at];
    values[at] = value;
    size += old == 0 ? 1 : 0;
    return old;
  }

  /** Returns the value that was there. */
  public long remove(long id) {
    int start = (int) starts.get(blockOf(id));
    long old = start < 0 ? 0 : values[start + offsetOf(id)];
    if (old != 0) {
      values[start + offsetOf(id)] = 0;
      size--;
      releaseIfEmpty(blockOf(id), start);
    }
    return old;
  }

  void clear() {
    starts.clear();
    values = LongList.EMPTY;
    used = 0;
    free = -1;
    size = 0;
  }

  /** In ascending order. */
  public long[] ids() {
    long[] blocks = starts.keys();
    Arrays.sort(blocks);
    long[] ids = new long[size];
    int count = 0;
    for (long block : blocks) {
      int start = (int) starts.get(block);
      for (int offset = 0; offset < BLOCK; offset++) {
        if (values[start + offset] != 0) {
          ids[count++] = ((block - 1) << BLOCK_BITS) + offset;
        }
      }
    }
    return ids;
  }

  private static long blockOf(long id) {
    return (id >>> BLOCK_BITS) + 1;
  }

  private static int offsetOf(long id) {
    return (int) id & (BLOCK - 1);
  }

  private int allocate(long block) {
    int start = free;
    if (start < 0) {
      if (used == values.length) {
        values = Arrays.copyOf(values, Math.max(BLOCK, 2 * used));
      }
      start = used;
      used += BLOCK;
    } else {
      free = (int) values[start];
      values[start] = 0;
    }
    starts.put(block, start);
    return start;
  }

  private void releaseIfEmpty(long block, int start) {
    long any = 0;
    for (int offset = 0; offset < BLOCK; offset++) {
      any |= values[start + offset];
    }
    if (any == 0) {
      starts.remove(block);
      values[start] = free;
      free = start;
      if ((starts.size() + 1L) * BLOCK < values.length / 8) {
        compact();
      }
    }
  }

  private void compact() {
    long[] old = values;
    values = new long[2 * BLOCK * starts.size()];
    used = 0;
    free = -1;
    for (long block : starts.keys()) {
      System.arraycopy(old, (int) starts.get(block), values, used, BLOCK);
      starts.put(block, used);
      used += BLOCK;
    }
  }
}
