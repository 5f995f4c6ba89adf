package dev.orrery.ecs.internal.changes;

import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Table;
import dev.orrery.ecs.internal.storage.UndoLog;
import dev.orrery.ecs.internal.threads.WorkerPool;
import org.jspecify.annotations.Nullable;

/** One world's change detection: the way in for readers, and for code that writes in bulk. */
public final class Changes {
  final SpareArrays spares = new SpareArrays();
  long reports;

  private final UndoLog undo;
  private final WorkerPool pool;
  private long reads = 1;
  private @Nullable BulkWrite innermost;

  public Changes(UndoLog undo, WorkerPool pool) {
    this.undo = undo;
    this.pool = pool;
  }

  /** The version that changes are stamped with. It grows when a reader reads, or with an undo. */
  long version() {
    return reads + undo.reversals();
  }

  /** A number that grows with every write to something that a reader follows. */
  public long reports() {
    return reports;
  }

  /** A reader has taken in all that it was told, and must hear of every row afresh. */
  public void noteRead() {
    reads++;
  }

  /** Tells a reader of all that happens in a table from now on, as far as these columns go. */
  public Subscription subscribe(ChangeReader reader, Table table, Column[] columns) {
    noteRead();
    TableTracker known = (TableTracker) table.tracker;
    return new Subscription(reader, known != null ? known : new TableTracker(this, table), columns);
  }

  public boolean isShared() {
    return pool.isSharing();
  }

  /**
   * Begins to write straight to the arrays of these rows.
   *
   * @param divertible whether the writer heeds {@link Column#diversions}, as an update loop does
   */
  public BulkWrite beginBulkWrite(int from, int to, boolean divertible) {
    BulkWrite write = new BulkWrite(this, innermost, from, to, divertible);
    if (!isShared()) {
      innermost = write;
    }
    return write;
  }

  void ended(BulkWrite write) {
    if (write == innermost) {
      innermost = write.outer;
    }
  }

  public boolean hasOpenBulkWrite() {
    return innermost != null;
  }

  /** Reports what the open bulk writes have written to a component so far. */
  public void catchUp(Definition definition) {
    for (BulkWrite write = innermost; write != null; write = write.outer) {
      write.catchUp(definition);
    }
  }
}
