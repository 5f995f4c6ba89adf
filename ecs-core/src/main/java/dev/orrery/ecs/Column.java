package dev.orrery.ecs;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The values of one component in one table. Generated loops use its members by name. */
final class Column {
  static final Watch[] UNWATCHED = {};

  final Table table;
  final Definition definition;
  Type type;
  Object[] arrays;
  Watch[] watches = UNWATCHED;

  /** Where its arrays begin among all those of its table. */
  int offset;

  /** An update loop must not store in place: a module guards the component, or a write waits. */
  boolean diverted;

  /** The rows that a waiting command may write. No row moves while commands wait. */
  private @Nullable BitSet awaited;

  Column(Table table, Definition definition) {
    this.table = table;
    this.definition = definition;
    this.type = definition.type;
    this.arrays = Leaves.allocate(type, 0);
    this.diverted = definition.hooks != null;
  }

  boolean isTracked() {
    return watches.length > 0 || table.undo.isActive();
  }

  /** Diverts updates until the commands are taken, as one of them may write this row. */
  void await(int row, Commands commands) {
    if (awaited == null) {
      awaited = new BitSet();
      diverted = true;
      commands.whenTaken(
          () -> {
            awaited = null;
            diverted = definition.hooks != null;
          });
    }
    awaited.set(row);
  }

  boolean isAwaiting(int row) {
    return awaited != null && awaited.get(row);
  }

  /** Every write in place comes here first, while the old value can still be read. */
  void beforeWrite(int row) {
    if (table.loan != null) {
      table.loan.settle(row);
    }
    announce(row);
  }

  void announce(int row) {
    for (Watch watch : watches) {
      watch.remember(row);
    }
    if (table.undo.isActive() && table.undo.covers(table.ids[row])) {
      Object[] saved = Leaves.save(type, arrays, row);
      table.undo.push(() -> Leaves.copy(type, saved, 0, arrays, row));
    }
  }

  /** A bulk write is about to go over this many rows. */
  void beforeSweep(int rows) {
    for (Watch watch : watches) {
      watch.watcher.swept(rows);
    }
  }
}
