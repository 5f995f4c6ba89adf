package dev.orrery.ecs.internal.changes;

import dev.orrery.ecs.internal.collections.LongList;
import java.util.Arrays;

/**
 * For each block of 64 rows of a column: the last version in which any of them changed, and which
 * of them the readers have been told of in that version.
 */
final class BlockVersions {
  static final int BLOCK_BITS = 6;

  /** A version and a mask of rows for each block, side by side to share a cache line. */
  private long[] blocks = LongList.EMPTY;

  /**
   * Notes changes of the rows of a block that are set in a mask, and returns the mask of those that
   * are changing for the first time in this version.
   */
  long stamp(int block, long rows, long version) {
    int at = 2 * block;
    if (at >= blocks.length) {
      blocks = Arrays.copyOf(blocks, 2 * at + 2);
    }
    long told = blocks[at] == version ? blocks[at + 1] : 0;
    blocks[at] = version;
    blocks[at + 1] = told | rows;
    return rows & ~told;
  }

  /** Notes that another entity now has this row, so its next change is a first again. */
  void stampReplaced(int row, long version) {
    stamp(blockOf(row), maskOf(row), version);
    blocks[2 * blockOf(row) + 1] &= ~maskOf(row);
  }

  static int blockOf(int row) {
    return row >>> BLOCK_BITS;
  }

  /** The mask of one row within its block. */
  static long maskOf(int row) {
    // A shift of a long takes its distance modulo 64.
    return 1L << row;
  }

  /** Forgets the blocks past the end of a table that has become much smaller. */
  void trim(int rows) {
    int needed = 2 * blockOf(rows) + 2;
    if (blocks.length > 8 * needed) {
      blocks = Arrays.copyOf(blocks, needed);
    }
  }
}
