package dev.orrery.ecs;

import org.jspecify.annotations.Nullable;

/** One watcher's interest in one table that matches its filter. */
final class Watch {
  final Watcher watcher;
  final Table table;

  /** The watched components that the table has. */
  final Column[] columns;

  private @Nullable Rows copies;

  Watch(Watcher watcher, Table table, Column[] columns) {
    this.watcher = watcher;
    this.table = table;
    this.columns = columns;
  }

  /** The row is about to change or leave. */
  void remember(int row) {
    watcher.remember(this, row);
  }

  /** Where rows of this table are copied to until the next delivery. */
  Rows copies() {
    if (copies == null) {
      copies = new Rows(columns);
      watcher.used(this);
    }
    return copies;
  }

  /** Leaves the copies made so far alone: they are handed out, or of an older type. */
  void startOver() {
    copies = null;
  }
}
