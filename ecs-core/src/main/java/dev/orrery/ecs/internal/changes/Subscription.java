package dev.orrery.ecs.internal.changes;

import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.RowCopies;
import dev.orrery.ecs.internal.storage.Table;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One reader's interest in some columns of one table, and in the rows that come and go there. */
public final class Subscription {
  public final ChangeReader reader;
  public final Table table;
  public final Column[] columns;

  private final TableTracker tableTracker;
  private final ColumnTracker[] trackers;
  private @Nullable RowCopies copies;

  /** How many rows were copied between the last two reads: a guess at the next. */
  private int usual;

  private int latest;

  Subscription(ChangeReader reader, TableTracker tableTracker, Column[] columns) {
    this.reader = reader;
    this.table = tableTracker.table;
    this.columns = columns;
    this.tableTracker = tableTracker;
    this.trackers = tableTracker.add(this);
  }

  public void close() {
    tableTracker.remove(this, trackers);
  }

  /** Whether rows have been copied since {@link #startOver}. */
  boolean hasCopies() {
    return copies != null;
  }

  /** Where rows of this table are copied to until the reader next reads. */
  RowCopies copies() {
    if (copies == null) {
      copies = new RowCopies(table.archetype, columns, usual);
    }
    return copies;
  }

  /**
   * Copies what changing rows held, and returns the index of the first among the {@link #copies}.
   */
  int copyOldValues(int from, int to) {
    RowCopies into = copies();
    int index = into.addRows(to - from);
    for (int i = 0; i < trackers.length; i++) {
      trackers[i].copyOldValues(from, to, into.arrays[i], index);
    }
    return index;
  }

  /** Leaves the copies made so far alone: they are handed out, or of an older type. */
  void startOver() {
    if (copies != null) {
      usual = Math.min(latest, copies.size());
      latest = copies.size();
    }
    copies = null;
  }

  static Subscription[] plus(Subscription[] all, Subscription one) {
    Subscription[] more = Arrays.copyOf(all, all.length + 1);
    more[all.length] = one;
    return more;
  }

  static Subscription[] minus(Subscription[] all, Subscription one) {
    return Arrays.stream(all).filter(other -> other != one).toArray(Subscription[]::new);
  }

  /** Whether a reader has subscribed to a column. */
  public static boolean isReadBy(Column column, ChangeReader reader) {
    ColumnTracker tracker = ColumnTracker.of(column);
    for (int i = 0; tracker != null && i < tracker.subscriptions.length; i++) {
      if (tracker.subscriptions[i].reader == reader) {
        return true;
      }
    }
    return false;
  }
}
