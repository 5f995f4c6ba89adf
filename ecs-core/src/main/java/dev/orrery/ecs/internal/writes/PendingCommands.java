package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.internal.collections.Bits;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.storage.Table;
import dev.orrery.ecs.internal.threads.ParallelScope;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * Which entities and components the waiting commands concern. No row moves while commands wait, so
 * a bit for each row of a table says it. Entities whose spawns wait have the latest ids.
 *
 * <p>A system that has declared no commands sees none: those that wait are a later system's.
 */
public final class PendingCommands {
  private final ThreadGuard guard;
  private final Storage storage;
  private final List<Table> marked = new ArrayList<>();
  private final List<Runnable> cleanUps = new ArrayList<>();
  private final Bits doomedUnborn = new Bits();
  private long firstUnborn;
  private int unborn;

  PendingCommands(ThreadGuard guard, Storage storage) {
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
  boolean willLive(long id) {
    return (storage.contains(id) || isUnborn(id)) && !isDoomed(id);
  }

  boolean isDoomed(long id) {
    long location = storage.locations.get(id);
    return location == Locations.NOWHERE
        ? isUnborn(id) && doomedUnborn.contains((int) (id - firstUnborn))
        : areVisible() && storage.tables.at(location).doomed.contains(Locations.row(location));
  }

  /** Whether any command waits for the entity. */
  boolean concerns(long id) {
    long location = storage.locations.get(id);
    return location == Locations.NOWHERE
        ? isUnborn(id)
        : concerns(storage.tables.at(location), Locations.row(location));
  }

  boolean concerns(Table table, int row) {
    return areVisible() && table.pending.contains(row);
  }

  /** Whether a command waits that may write or remove this value, or despawn its entity. */
  boolean concerns(Column column, int row) {
    return concerns(column.table, row)
        && (column.awaited.contains(row) || column.table.doomed.contains(row));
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
    Table visited = storage.hint.tableIfAt(id);
    if (visited != null) {
      return markDoomed(visited, storage.hint.row);
    }
    long location = storage.locations.get(id);
    return location == Locations.NOWHERE
        ? isUnborn(id) && doomedUnborn.add((int) (id - firstUnborn))
        : markDoomed(storage.tables.at(location), Locations.row(location));
  }

  private boolean markDoomed(Table table, int row) {
    mark(table, row);
    return table.doomed.add(row);
  }

  /** Notes a command that writes these columns, and keeps update loops from overtaking it. */
  void markWrite(Table table, int row, Column[] written) {
    mark(table, row);
    for (Column column : written) {
      if (column.awaited.isEmpty()) {
        column.diversions++;
      }
      column.awaited.add(row);
    }
  }

  /** Notes a command that may write those of an entity's components that pass the test. */
  void markWrite(long id, Predicate<Definition> written) {
    long location = storage.locations.get(id);
    if (location != Locations.NOWHERE) {
      Table table = storage.tables.at(location);
      markWrite(
          table,
          Locations.row(location),
          Arrays.stream(table.columns)
              .filter(column -> written.test(column.definition))
              .toArray(Column[]::new));
    }
  }

  private void mark(Table table, int row) {
    if (table.pending.isEmpty()) {
      marked.add(table);
    }
    table.pending.add(row);
  }

  /** Runs a step when the waiting commands are about to be applied or dropped. */
  void onClear(Runnable cleanUp) {
    cleanUps.add(cleanUp);
  }

  /** The commands are about to be applied or dropped, so none waits any more. */
  void clear() {
    marked.forEach(PendingCommands::clear);
    marked.clear();
    doomedUnborn.clear();
    doomedUnborn.trim();
    unborn = 0;
    cleanUps.forEach(Runnable::run);
    cleanUps.clear();
  }

  private static void clear(Table table) {
    table.pending.clear();
    table.doomed.clear();
    for (Column column : table.columns) {
      if (!column.awaited.isEmpty()) {
        column.awaited.clear();
        column.diversions--;
      }
    }
  }
}
