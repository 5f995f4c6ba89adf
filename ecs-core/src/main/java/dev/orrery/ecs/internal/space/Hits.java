package dev.orrery.ecs.internal.space;

import dev.orrery.ecs.internal.collections.LongList;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The locations of the entities that a search has found, in blocks of 64 candidates with a mask of
 * those that count. So an index can lend its own array, and need not copy anything. The candidate
 * for bit {@code b} of a block is {@code source()[base(block) + steps()[b]]}. It all holds until
 * the next search, or until the world changes.
 */
public class Hits {
  /** The candidates in a block. */
  public static final int BLOCK = Long.SIZE;

  /** The steps of candidates that follow each other. */
  static final int[] IN_A_ROW = IntStream.range(0, BLOCK).toArray();

  private long[] own = LongList.EMPTY;
  private long[] source = own;
  private int[] steps = IN_A_ROW;
  private long[] masks = new long[1];
  private int base;
  private int blocks;
  private int size;

  /** Whether the hits are the start of its own array, and need no masks. */
  private boolean listed = true;

  private boolean inOrder;
  private boolean cut;

  public final int size() {
    return size;
  }

  /** Whether they are known to be in id order. */
  public final boolean isInOrder() {
    return inOrder || size <= 1;
  }

  /** Whether they are only the first block of a crowd. */
  public final boolean isCut() {
    return cut;
  }

  public final int blocks() {
    return blocks;
  }

  public final long[] source() {
    return source;
  }

  public final int[] steps() {
    return steps;
  }

  public final int base(int block) {
    return base + BLOCK * block;
  }

  public final long mask(int block) {
    return listed ? -1L >>> Math.max(0, BLOCK * (block + 1) - size) : masks[block];
  }

  /** The location at an index. */
  public final long get(int index) {
    if (listed) {
      return own[index];
    }
    int block = 0;
    int rest = index;
    for (; rest >= Long.bitCount(masks[block]); block++) {
      rest -= Long.bitCount(masks[block]);
    }
    long mask = masks[block];
    for (; rest > 0; rest--) {
      mask &= mask - 1;
    }
    return source[base(block) + steps[Long.numberOfTrailingZeros(mask)]];
  }

  /** Turns them into a list, whose blocks are all full but the last. */
  public final void flatten() {
    if (!listed) {
      long[] list = room(size);
      for (int block = 0, count = 0; block < blocks; block++) {
        for (long mask = masks[block]; mask != 0; mask &= mask - 1) {
          list[count++] = source[base(block) + steps[Long.numberOfTrailingZeros(mask)]];
        }
      }
      list(size, inOrder);
    }
  }

  /** Its own array, with room for this many and with what it held. {@link #list} takes them in. */
  protected final long[] room(int count) {
    if (count > own.length) {
      own = Arrays.copyOf(own, Math.max(16, count + count / 2));
    }
    return own;
  }

  /** Makes the hits the first so many of its own array. */
  protected final void list(int count, boolean sorted) {
    hold(own, IN_A_ROW, 0, (count + BLOCK - 1) / BLOCK, sorted);
    listed = true;
    size = count;
  }

  /** The same, without a location that may be among them. */
  final void list(int count, boolean sorted, long except) {
    int at = 0;
    while (at < count && own[at] != except) {
      at++;
    }
    if (at < count - 1) {
      System.arraycopy(own, at + 1, own, at, count - 1 - at);
    }
    list(at < count ? count - 1 : count, sorted);
  }

  final void markCut() {
    cut = true;
  }

  /** Begins hits that lie in an index's array. {@link #addBlock} follows for each block. */
  final void borrow(long[] array, int[] ways, int first, boolean sorted) {
    hold(array, ways, first, 0, sorted);
    listed = false;
    size = 0;
  }

  final void addBlock(long mask) {
    if (blocks == masks.length) {
      masks = Arrays.copyOf(masks, 2 * blocks);
    }
    masks[blocks++] = mask;
    size += Long.bitCount(mask);
  }

  /** Storing a reference costs the garbage collector's barrier, so an equal one is left alone. */
  private void hold(long[] array, int[] ways, int first, int blockCount, boolean sorted) {
    if (source != array) {
      source = array;
    }
    if (steps != ways) {
      steps = ways;
    }
    base = first;
    blocks = blockCount;
    inOrder = sorted;
    cut = false;
  }
}
