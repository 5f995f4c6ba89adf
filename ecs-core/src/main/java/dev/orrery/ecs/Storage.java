package dev.orrery.ecs;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts rows into tables, moves them and takes them out. It checks nothing, tells the watchers of
 * every step, and logs its exact reverse.
 */
final class Storage {
  private static final int REMOVALS_BEFORE_TRIM = 1024;

  final UndoLog undo = new UndoLog();
  final Tables tables = new Tables(undo);
  final Locations locations = new Locations();
  final Keys keys = new Keys();
  private long nextId = 1;
  private long removals;

  long nextId() {
    return nextId;
  }

  /** Goes on counting from an id that no living entity has reached. */
  void resumeAt(long id) {
    nextId = id;
    locations.rewind(id);
  }

  boolean contains(long id) {
    return locations.get(id) != Locations.NOWHERE;
  }

  long idAt(long location) {
    return tables.at(location).ids[Locations.row(location)];
  }

  /** Takes ids that follow each other, and returns the first. */
  long takeIds(int count) {
    long first = nextId;
    nextId += count;
    if (undo.isActive()) {
      undo.push(() -> resumeAt(first));
    }
    return first;
  }

  /** Adds {@code count} equal entities, whose ids start at {@code firstId}. */
  void insert(long firstId, int count, @Nullable String key, List<Write> writes) {
    insert(tables.home(writes), firstId, count, writes);
    keys.put(firstId, key);
  }

  /** The same without a key, for the table that has just these components. */
  void insert(Table table, long firstId, int count, List<Write> writes) {
    reserve(table, firstId, count);
    for (int i = 0; i < writes.size(); i++) {
      Column column = requireNonNull(table.column(writes.get(i).definition));
      writes.get(i).storeIn(column, table.size);
      Leaves.repeat(column.type, column.arrays, table.size, count);
    }
    admit(table, firstId, count);
  }

  /** Growing is what may run out of memory, so it comes before anything changes. */
  void reserve(Table table, long firstId, int count) {
    table.reserve(count);
    locations.reserve(firstId, count);
  }

  /** Makes entities of the values in the first free rows of a table, which were reserved. */
  void admit(Table table, long firstId, int count) {
    int first = table.size;
    long[] ids = table.ids;
    if (count == 1) {
      ids[first] = firstId;
      locations.add(firstId, table, first);
    } else {
      for (int i = 0; i < count; i++) {
        ids[first + i] = firstId + i;
      }
      locations.addRun(firstId, count, table, first);
    }
    table.size = first + count;

    if (undo.isActive()) {
      undo.push(() -> uninsert(table, count));
    }
    for (Watch watch : table.watches) {
      for (int i = 0; i < count; i++) {
        watch.watcher.entered(firstId + i);
      }
    }
  }

  private void uninsert(Table table, int count) {
    for (int i = 0; i < count; i++) {
      long id = table.ids[table.size - 1];
      keys.remove(id);
      locations.remove(id);
      table.dropLastRow();
    }
    removals += count;
  }

  /** Applies all the writes to a living entity, with one move at most. */
  void write(long id, List<Write> writes) {
    long location = locations.get(id);
    Table from = tables.at(location);
    int row = Locations.row(location);
    Exit exit = tables.exit(from, writes);
    Table to = exit == null ? from : requireNonNull(exit.to);
    // Growing is what may run out of memory, so it comes before any value changes.
    to.reserve(to == from ? 0 : 1);
    for (Write write : writes) {
      Column column = from.column(write.definition);
      if (column != null && !write.isRemoval() && !write.changesNothing(column, row)) {
        column.beforeWrite(row);
        write.storeIn(column, row);
      }
    }
    if (exit != null) {
      for (Write write : writes) {
        if (!write.isRemoval() && from.column(write.definition) == null) {
          write.storeIn(requireNonNull(to.column(write.definition)), to.size);
        }
      }
      move(id, row, exit);
    }
  }

  /** Moves an entity to a table whose first free row holds the values that it gains. */
  void move(long id, int row, Exit exit) {
    Table to = requireNonNull(exit.to);
    takeOut(row, exit);

    locations.move(id, to, to.size++);
    if (undo.isActive()) {
      undo.push(to::dropLastRow);
    }
    for (Watch watch : to.watches) {
      watch.watcher.entered(id);
    }
  }

  void delete(long id, long location) {
    Table table = tables.at(location);
    takeOut(Locations.row(location), table.death);
    locations.remove(id);
    String key = keys.remove(id);
    if (undo.isActive()) {
      undo.push(
          () -> {
            locations.add(id, table, 0);
            keys.put(id, key);
          });
    }
    for (int i = 0; i < tables.referentWatchers.size(); i++) {
      tables.referentWatchers.get(i).died(id);
    }
  }

  /** Whether nobody must hear of each entity that leaves this table by dying. */
  boolean isUnobserved(Table table) {
    return table.watches.length == 0 && tables.referentWatchers.isEmpty() && !undo.isActive();
  }

  /** Deletes all entities of a table that {@link #isUnobserved}. */
  void clear(Table table) {
    for (int row = 0; !keys.isEmpty() && row < table.size; row++) {
      keys.remove(table.ids[row]);
    }
    locations.removeAll(table.ids, table.size);
    removals += table.size;
    table.dropAllRows();
  }

  private void takeOut(int row, Exit exit) {
    Table table = exit.from;
    for (Watch watch : table.watches) {
      watch.remember(row);
      if (row < table.size - 1) {
        watch.watcher.shifted(table.ids[table.size - 1]);
      }
    }
    if (undo.isActive()) {
      logTakingOut(table, row);
    }

    // Swap-remove moves the last row, so its location must follow.
    locations.move(table.ids[table.size - 1], table, row);
    exit.pass(row);

    table.dropLastRow();
    removals++;
  }

  private void logTakingOut(Table table, int row) {
    long id = table.ids[row];
    Object[][] saved = new Object[undo.covers(id) ? table.columns.length : 0][];
    for (int i = 0; i < saved.length; i++) {
      saved[i] = Leaves.save(table.columns[i].type, table.columns[i].arrays, row);
    }
    undo.push(() -> putBack(table, row, id, saved));
  }

  private void putBack(Table table, int row, long id, Object[][] saved) {
    int last = table.size++;
    if (row != last) {
      table.copyRow(row, last);
      locations.move(table.ids[last], table, last);
    }
    table.ids[row] = id;
    locations.move(id, table, row);
    for (int i = 0; i < saved.length; i++) {
      Leaves.copy(table.columns[i].type, saved[i], 0, table.columns[i].arrays, row);
    }
  }

  /** Gives back memory that despawns have freed. No query may be open, and no write under way. */
  void trim() {
    if (removals >= REMOVALS_BEFORE_TRIM) {
      removals = 0;
      tables.all.forEach(Table::trim);
      locations.trim(nextId);
      keys.trim();
    }
  }
}
