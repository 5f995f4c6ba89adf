package dev.orrery.ecs.internal.changes;

import static dev.orrery.ecs.internal.changes.BlockVersions.blockOf;
import static dev.orrery.ecs.internal.changes.BlockVersions.maskOf;

import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.values.Leaves;
import dev.orrery.ecs.internal.values.ValueType;
import java.util.List;

/**
 * A copy of some rows of a column, taken before code writes straight to their arrays. Comparing it
 * with the column afterwards shows which rows have changed. It can also take the writes back.
 */
public final class BlockCopy {
  public final Column column;
  private final int from;
  private final int length;
  private ValueType type;

  /** They may be longer than the rows that they hold. */
  Object[] copies;

  public BlockCopy(Column column, int from, int to) {
    this(column, from, to, Leaves.copyOfRange(column.type, column.arrays, from, to));
  }

  BlockCopy(Column column, int from, int to, Object[] copies) {
    this.column = column;
    this.from = from;
    this.length = to - from;
    this.type = column.type;
    this.copies = copies;
  }

  /** Takes back all that was written since the copy was made. */
  public void restore() {
    Leaves.copy(copies, 0, column.arrays, from, length);
  }

  /**
   * Reports the rows that differ in copies which were made beside other threads. The copies go
   * together, because a reader takes the old values of all its columns at once.
   */
  public static void reportAll(List<BlockCopy> copies) {
    copies.forEach(BlockCopy::open);
    copies.forEach(BlockCopy::report);
    copies.forEach(BlockCopy::close);
  }

  /** From now on, readers take the old values of these rows from here. */
  void open() {
    ColumnTracker tracker = ColumnTracker.of(column);
    if (tracker != null) {
      tracker.open.add(this);
    }
  }

  void close() {
    ColumnTracker tracker = ColumnTracker.of(column);
    if (tracker != null) {
      tracker.open.remove(this);
    }
  }

  /** Reports each row that differs, in order. A reader may close its subscription meanwhile. */
  void report() {
    ColumnTracker tracker = ColumnTracker.of(column);
    if (tracker == null) {
      return;
    }
    long[] changed = new long[blockOf(from + length) - blockOf(from) + 1];
    for (int leaf = 0; leaf < copies.length; leaf++) {
      markDifferences(type.leaves[leaf], column.arrays[leaf], copies[leaf], changed);
    }
    for (int block = 0; block < changed.length; block++) {
      if (changed[block] != 0) {
        tracker.report(blockOf(from) + block, changed[block]);
      }
    }
  }

  /** A vector search leaps over equal cells, and a plain loop goes on while they differ. */
  private void markDifferences(ValueType leaf, Object cells, Object copy, long[] changed) {
    for (int at = 0; at < length; at++) {
      at = Leaves.mismatch(leaf, cells, from, copy, at, length);
      for (; at < length && !Leaves.sameCell(leaf, cells, from + at, copy, at); at++) {
        changed[blockOf(from + at) - blockOf(from)] |= maskOf(from + at);
      }
    }
  }

  /** Makes the copy what the rows hold now. */
  void refresh() {
    Leaves.copy(column.arrays, from, copies, 0, length);
  }

  boolean holds(int first, int end) {
    return first >= from && end <= from + length;
  }

  /** Copies those of some rows that it holds. The row {@code first} belongs at {@code intoRow}. */
  void copyHeld(int first, int end, Object[] into, int intoRow) {
    int start = Math.max(first, from);
    int count = Math.min(end, from + length) - start;
    if (count > 0) {
      Leaves.copy(copies, start - from, into, intoRow + start - first, count);
    }
  }

  /** A callback may give a struct new fields while it writes the others. */
  void followType() {
    copies = Leaves.retype(type, copies, column.type, length, length);
    type = column.type;
  }
}
