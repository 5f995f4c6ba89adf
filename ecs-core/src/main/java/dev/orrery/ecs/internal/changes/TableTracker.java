package dev.orrery.ecs.internal.changes;

import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.Table;

/** Tells the readers of one table of the rows that come and go. It exists while there are any. */
final class TableTracker implements Table.Tracker {
  final Table table;
  private final Changes changes;
  Subscription[] subscriptions = {};

  TableTracker(Changes changes, Table table) {
    this.changes = changes;
    this.table = table;
  }

  /** Adds a subscription, and returns the trackers of its columns. */
  ColumnTracker[] add(Subscription subscription) {
    table.tracker = this;
    subscriptions = Subscription.plus(subscriptions, subscription);
    ColumnTracker[] trackers = new ColumnTracker[subscription.columns.length];
    for (int i = 0; i < trackers.length; i++) {
      Column column = subscription.columns[i];
      ColumnTracker known = ColumnTracker.of(column);
      trackers[i] = known != null ? known : new ColumnTracker(changes, column);
      trackers[i].subscriptions = Subscription.plus(trackers[i].subscriptions, subscription);
      column.tracker = trackers[i];
    }
    return trackers;
  }

  void remove(Subscription subscription, ColumnTracker[] trackers) {
    subscriptions = Subscription.minus(subscriptions, subscription);
    table.tracker = subscriptions.length == 0 ? null : this;
    for (int i = 0; i < trackers.length; i++) {
      trackers[i].subscriptions = Subscription.minus(trackers[i].subscriptions, subscription);
      subscription.columns[i].tracker = trackers[i].subscriptions.length == 0 ? null : trackers[i];
    }
  }

  @Override
  public void beforeLeaving(int row) {
    for (Subscription subscription : subscriptions) {
      subscription.reader.changing(subscription, row, row + 1);
      if (row < table.size - 1) {
        subscription.reader.shifted(table.ids[table.size - 1]);
      }
    }
    stampReplaced(row, row + 1);
  }

  @Override
  public void entered(int count) {
    for (Subscription subscription : subscriptions) {
      for (int row = table.size - count; row < table.size; row++) {
        subscription.reader.entered(table.ids[row]);
      }
    }
    stampReplaced(table.size - count, table.size);
  }

  private void stampReplaced(int from, int to) {
    changes.reports++;
    for (Column column : table.columns) {
      ColumnTracker tracker = ColumnTracker.of(column);
      if (tracker != null) {
        for (int row = from; row < to; row++) {
          tracker.versions.stampReplaced(row, changes.version());
        }
        tracker.versions.trim(table.size);
      }
    }
  }
}
