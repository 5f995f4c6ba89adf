package dev.orrery.ecs.internal.changes;

import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.values.Leaves;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stamps the changes of one column, and passes the first of each row on to its readers. */
final class ColumnTracker implements Column.Tracker {
  final BlockVersions versions = new BlockVersions();

  /** The copies of rows that are being written in bulk, oldest first. */
  final List<BlockCopy> open = new ArrayList<>(1);

  Subscription[] subscriptions = {};

  private final Changes changes;
  private final Column column;

  ColumnTracker(Changes changes, Column column) {
    this.changes = changes;
    this.column = column;
  }

  /** That of a column; null if nobody follows it. */
  static @Nullable ColumnTracker of(Column column) {
    return (ColumnTracker) column.tracker;
  }

  @Override
  public void beforeWrite(int row) {
    report(BlockVersions.blockOf(row), BlockVersions.maskOf(row));
  }

  /**
   * Every change of a value comes through here, however it was written. Readers hear of each run of
   * neighbouring rows in the mask at once.
   */
  void report(int block, long rows) {
    if (changes.isShared()) {
      // All that threads may write was copied, and is compared once they are done.
      return;
    }
    changes.reports++;
    int start = block << BlockVersions.BLOCK_BITS;
    for (long fresh = versions.stamp(block, rows, changes.version()); fresh != 0; ) {
      // Adding the lowest bit clears the lowest run of ones, and sets the bit after it.
      long carried = fresh + Long.lowestOneBit(fresh);
      int from = start + Long.numberOfTrailingZeros(fresh);
      int to = start + Long.numberOfTrailingZeros(carried);
      for (Subscription subscription : subscriptions) {
        subscription.reader.changing(subscription, from, to);
      }
      fresh &= carried;
    }
  }

  /** Copies rows without the bulk writes that have not been reported yet. */
  void copyOldValues(int from, int to, Object[] into, int intoRow) {
    if (open.isEmpty() || !open.get(0).holds(from, to)) {
      Leaves.copy(column.arrays, from, into, intoRow, to - from);
    }
    // The oldest copy of a row comes last, and so wins.
    for (int i = open.size() - 1; i >= 0; i--) {
      open.get(i).copyHeld(from, to, into, intoRow);
    }
  }

  @Override
  public void retyped() {
    open.forEach(BlockCopy::followType);
    for (Subscription subscription : subscriptions) {
      subscription.startOver();
    }
  }
}
