package dev.orrery.ecs;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One listener's interest in one table that matches its filter. */
final class Watch {
  /** Whoever must hear of the writes to some tables. Undoing a write tells no listener. */
  interface Listener {
    /** The row is about to change or leave. */
    void remember(Watch watch, int row);

    /** The entity has come into a watched table. */
    void entered(long id);

    /** The entity is about to move to another row of its table. */
    default void shifted(long id) {}

    /** A bulk write goes over this many watched rows, and is the slower for the watch. */
    default void swept(int rows) {}
  }

  final Listener watcher;
  final Table table;

  /** The watched components that the table has. */
  final Column[] columns;

  private @Nullable Rows copies;

  /** How many rows the last two deliveries both took: a guess at the next. */
  private int usual;

  private int latest;

  Watch(Listener watcher, Table table, Column[] columns) {
    this.watcher = watcher;
    this.table = table;
    this.columns = columns;
  }

  void attach() {
    table.watches = plus(table.watches, this);
    for (Column column : columns) {
      column.watches = plus(column.watches, this);
    }
  }

  void detach() {
    table.watches = minus(table.watches, this);
    for (Column column : columns) {
      column.watches = minus(column.watches, this);
    }
  }

  private static Watch[] plus(Watch[] watches, Watch watch) {
    Watch[] more = Arrays.copyOf(watches, watches.length + 1);
    more[watches.length] = watch;
    return more;
  }

  private static Watch[] minus(Watch[] watches, Watch watch) {
    return Arrays.stream(watches).filter(other -> other != watch).toArray(Watch[]::new);
  }

  /** The row is about to change or leave. */
  void remember(int row) {
    watcher.remember(this, row);
  }

  /** Where rows of this table are copied to until the next delivery. */
  Rows copies(Watcher owner) {
    if (copies == null) {
      copies = new Rows(columns, usual);
      owner.used(this);
    }
    return copies;
  }

  /** Leaves the copies made so far alone: they are handed out, or of an older type. */
  void startOver() {
    if (copies != null) {
      usual = Math.min(latest, copies.size());
      latest = copies.size();
    }
    copies = null;
  }
}
