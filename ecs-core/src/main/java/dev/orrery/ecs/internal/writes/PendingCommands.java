package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.storage.Table;
import dev.orrery.ecs.internal.threads.ParallelScope;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which entities and components the waiting commands concern. No row moves while commands wait, so
 * a bit for each row of a table says it. Entities whose spawns wait have the latest ids.
 *
 * <p>A system that has declared no commands sees none: those that wait are a later system's.
 */
public final class PendingCommands {
  /** The marks of one table's rows. */
  private static final class Marks {
    final Table table;
    final BitSet concerned = new BitSet();
    final BitSet doomed = new BitSet();

    /** By column: the rows whose value a command may write or remove. */
    final @Nullable BitSet[] awaited;

    Marks(Table table) {
      this.table = table;
      this.awaited = new BitSet[table.columns.length];
    }
  }

  private final ThreadGuard guard;
  private final Storage storage;
  private final List<Marks> marked = new ArrayList<>();
  private final List<Runnable> cleanUps = new ArrayList<>();

  /** By table number. They are kept, empty, from one system to the next. */
  private @Nullable Marks[] byTable = {};

  private BitSet doomedUnborn = new BitSet();
  private long firstUnborn;
  private int unborn;

  public PendingCommands(ThreadGuard guard, Storage storage) {
    this.guard = guard;
    this.storage = storage;
  }

  // Asking

  /** How many entities have an id and no row yet. */
  int unborn() {
    return unborn;
  }

  /** Whether the entity's spawn waits. */
  public boolean isUnborn(long id) {
    return areVisible() && id >= firstUnborn && id < firstUnborn + unborn;
  }

  /** Whether the entity is alive or about to be, and no despawn of it waits. */
  public boolean willLive(long id) {
    return (storage.contains(id) || isUnborn(id)) && !isDoomed(id);
  }

  boolean isDoomed(long id) {
    long location = storage.locations.get(id);
    if (location == Locations.NOWHERE) {
      return isUnborn(id) && doomedUnborn.get((int) (id - firstUnborn));
    }
    Marks marks = find(storage.tables.at(location));
    return marks != null && marks.doomed.get(Locations.row(location));
  }

  /** Whether any command waits for the entity. */
  boolean concerns(long id) {
    long location = storage.locations.get(id);
    return location == Locations.NOWHERE
        ? isUnborn(id)
        : concerns(storage.tables.at(location), Locations.row(location));
  }

  boolean concerns(Table table, int row) {
    Marks marks = find(table);
    return marks != null && marks.concerned.get(row);
  }

  /** Whether a command waits that may write or remove this value, or despawn its entity. */
  boolean concerns(Column column, int row) {
    Marks marks = find(column.table);
    return marks != null
        && marks.concerned.get(row)
        && (marks.doomed.get(row) || isAwaited(column, row));
  }

  /** Whether a command waits that may write or remove this value. */
  boolean isAwaited(Column column, int row) {
    Marks marks = find(column.table);
    BitSet rows = marks == null ? null : marks.awaited[column.position];
    return rows != null && rows.get(row);
  }

  private @Nullable Marks find(Table table) {
    if (!areVisible()) {
      return null;
    }
    Marks marks = table.number < byTable.length ? byTable[table.number] : null;
    return marks != null && marks.table == table ? marks : null;
  }

  private boolean areVisible() {
    ParallelScope scope = guard.scope();
    return scope == null || scope.seesCommands();
  }

  // Marking

  /** Notes spawns that wait. Their ids follow those of all others that do. */
  void markUnborn(long firstId, int count) {
    firstUnborn = unborn == 0 ? firstId : firstUnborn;
    unborn += count;
  }

  /** Notes a despawn; false if the entity is dead, or its despawn already waits. */
  boolean markDoomed(long id) {
    long location = storage.locations.get(id);
    if (location == Locations.NOWHERE) {
      return isUnborn(id) && setIfClear(doomedUnborn, (int) (id - firstUnborn));
    }
    int row = Locations.row(location);
    return setIfClear(mark(storage.tables.at(location), row).doomed, row);
  }

  private static boolean setIfClear(BitSet bits, int index) {
    boolean clear = !bits.get(index);
    bits.set(index);
    return clear;
  }

  /** Notes a command that writes these components, and keeps update loops from overtaking it. */
  void markWrite(long location, Bundle bundle) {
    if (location != Locations.NOWHERE) {
      Table table = storage.tables.at(location);
      Marks marks = mark(table, Locations.row(location));
      for (Bundle.Part part : bundle.parts) {
        Column column = table.column(part.definition());
        if (column != null) {
          await(marks, column, Locations.row(location));
        }
      }
    }
  }

  /** Notes a command that may write those of the entity's components that pass the test. */
  void markWrite(long location, Predicate<Definition> written) {
    if (location != Locations.NOWHERE) {
      Marks marks = mark(storage.tables.at(location), Locations.row(location));
      for (Column column : marks.table.columns) {
        if (written.test(column.definition)) {
          await(marks, column, Locations.row(location));
        }
      }
    }
  }

  private static void await(Marks marks, Column column, int row) {
    BitSet rows = marks.awaited[column.position];
    if (rows == null) {
      rows = new BitSet();
      marks.awaited[column.position] = rows;
    }
    if (rows.isEmpty()) {
      column.diversions++;
    }
    rows.set(row);
  }

  private Marks mark(Table table, int row) {
    Marks marks = table.number < byTable.length ? byTable[table.number] : null;
    if (marks == null || marks.table != table) {
      marks = newMarks(table);
    }
    if (marks.concerned.isEmpty()) {
      marked.add(marks);
    }
    marks.concerned.set(row);
    return marks;
  }

  private Marks newMarks(Table table) {
    if (table.number >= byTable.length) {
      byTable = Arrays.copyOf(byTable, 2 * table.number + 1);
    }
    Marks marks = new Marks(table);
    byTable[table.number] = marks;
    return marks;
  }

  /** Runs a step when the waiting commands are about to be applied or dropped. */
  void onClear(Runnable cleanUp) {
    cleanUps.add(cleanUp);
  }

  /** The commands are about to be applied or dropped, so none waits any more. */
  void clear() {
    for (int i = 0; i < marked.size(); i++) {
      clear(marked.get(i));
    }
    marked.clear();
    doomedUnborn.clear();
    unborn = 0;
    cleanUps.forEach(Runnable::run);
    cleanUps.clear();
  }

  private static void clear(Marks marks) {
    marks.concerned.clear();
    marks.doomed.clear();
    for (int i = 0; i < marks.awaited.length; i++) {
      BitSet rows = marks.awaited[i];
      if (rows != null && !rows.isEmpty()) {
        rows.clear();
        marks.table.columns[i].diversions--;
      }
    }
  }

  /** Gives back the room of the marks. No command may be waiting. */
  void trim() {
    byTable = new Marks[0];
    doomedUnborn = new BitSet();
  }
}
