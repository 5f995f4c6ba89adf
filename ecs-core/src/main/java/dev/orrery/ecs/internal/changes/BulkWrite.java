package dev.orrery.ecs.internal.changes;

import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.Definition;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of time in which an update loop or a chunk's callback writes straight to the arrays of
 * some rows. Each tracked column is copied first, and what differs is reported at the end.
 */
public final class BulkWrite {
  /** As many rows as stay in the processor's cache while they are copied, written and compared. */
  public static final int ROWS = 1024;

  final @Nullable BulkWrite outer;

  private final Changes changes;
  private final int from;
  private final int to;
  private final boolean divertible;
  private final List<Column> columns = new ArrayList<>(2);
  private final List<BlockCopy> copies = new ArrayList<>(2);
  private @Nullable Column diverted;

  BulkWrite(Changes changes, @Nullable BulkWrite outer, int from, int to, boolean divertible) {
    this.changes = changes;
    this.outer = outer;
    this.from = from;
    this.to = to;
    this.divertible = divertible;
  }

  /** Must come before the column's arrays are written. */
  public void add(Column column) {
    if (changes.isShared() || columns.contains(column)) {
      return;
    }
    columns.add(column);
    column.saveForUndo(from, to);
    ColumnTracker tracker = ColumnTracker.of(column);
    if (tracker != null) {
      for (Subscription subscription : tracker.subscriptions) {
        subscription.reader.swept(to - from);
      }
      copy(column);
    }
  }

  private void copy(Column column) {
    BlockCopy copy = new BlockCopy(column, from, to, changes.spares.take(column.type, to - from));
    copy.refresh();
    copy.open();
    copies.add(copy);
  }

  /**
   * Reports what has been written to a component so far, for a reader that cannot wait. An update
   * loop then reports its remaining rows one by one. Other writers are compared again later.
   */
  void catchUp(Definition definition) {
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      if (column.definition == definition && column != diverted) {
        catchUp(column);
      }
    }
  }

  private void catchUp(Column column) {
    for (int i = 0; i < copies.size(); i++) {
      BlockCopy copy = copies.get(i);
      if (copy.column == column) {
        copy.report();
        release(copies.remove(i));
      }
    }
    if (column.tracker != null && divertible) {
      diverted = column;
      column.diversions++;
    } else if (column.tracker != null) {
      copy(column);
    }
  }

  /** Reports all that differs. It must come last, even if the writer has thrown. */
  public void end() {
    changes.ended(this);
    for (int i = 0; i < copies.size(); i++) {
      copies.get(i).report();
    }
    for (int i = 0; i < copies.size(); i++) {
      release(copies.get(i));
    }
    if (diverted != null) {
      diverted.diversions--;
    }
  }

  private void release(BlockCopy copy) {
    copy.close();
    changes.spares.give(copy.copies);
  }
}
