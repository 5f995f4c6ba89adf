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

  /** Every change of a value comes through here, however it was written. */
  @Override
  public void beforeWrite(int row) {
    if (changes.isShared()) {
      // All that threads may write was copied, and is compared once they are done.
      return;
    }
    changes.reports++;
    if (versions.stamp(row, changes.version())) {
      for (Subscription subscription : subscriptions) {
        subscription.reader.changing(subscription, row);
      }
    }
  }

  /** Copies a row without the bulk writes that have not been reported yet. */
  void copyOldValue(int row, Object[] into, int intoRow) {
    for (int i = 0; i < open.size(); i++) {
      if (open.get(i).copyIfHeld(row, into, intoRow)) {
        return;
      }
    }
    Leaves.copy(column.arrays, row, into, intoRow);
  }

  @Override
  public void retyped() {
    open.forEach(BlockCopy::followType);
    for (Subscription subscription : subscriptions) {
      subscription.startOver();
    }
  }
}
