package dev.orrery.ecs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All tables of a world in the order made, which is the order of iteration, and their watchers. */
final class Tables {
  private static final int SPARE_TABLES = 1024;

  final List<Table> all = new ArrayList<>();
  final List<Watcher> watchers = new ArrayList<>();

  /** Those of the watchers that must hear of every death. */
  final List<Watcher> referentWatchers = new ArrayList<>();

  /** Grows when a table is dropped. Until then, {@link #all} only gains tables at its end. */
  int epoch;

  /** Grows with every write that a watcher hears of. */
  long touches;

  /** Past this many tables, the next tick drops the empty ones. */
  int pruneAt = SPARE_TABLES;

  final UndoLog undo;
  private final Map<BitSet, Table> bySignature = new HashMap<>();
  private final BitSet numbers = new BitSet();
  private Table[] byNumber = new Table[16];

  Tables(UndoLog undo) {
    this.undo = undo;
  }

  /** A number that changes whenever a table comes or goes. */
  long version() {
    return (long) epoch << 32 | all.size();
  }

  Table at(long location) {
    return byNumber[Locations.table(location)];
  }

  /** The way that these writes take an entity of a table; null if it stays there. */
  @Nullable Exit exit(Table from, List<Write> writes) {
    if (writes.size() != 1) {
      Table to = find(from, writes);
      return to == from ? null : new Exit(from, to);
    }
    Write write = writes.get(0);
    if ((from.column(write.definition) == null) == write.isRemoval()) {
      return null;
    }
    Exit exit = knownExit(from, write.definition);
    if (exit == null) {
      int index = write.definition.index;
      exit = new Exit(from, find(from, writes));
      from.exits = Arrays.copyOf(from.exits, Math.max(from.exits.length, index + 1));
      from.exits[index] = exit;
    }
    return exit;
  }

  /** The way that adding or removing this component takes; null unless an entity has gone it. */
  @Nullable Exit knownExit(Table from, Definition definition) {
    int index = definition.index;
    Exit exit = index >= 0 && index < from.exits.length ? from.exits[index] : null;
    return exit != null && exit.to != null && exit.to.listed ? exit : null;
  }

  /** The table of a new entity with these components. */
  Table home(List<Write> writes) {
    for (int i = 0; i < writes.size(); i++) {
      Table last = writes.get(i).definition.lastHome;
      if (last != null && last.listed && hasExactly(last, writes)) {
        return last;
      }
    }
    Table found = find(null, writes);
    writes.forEach(write -> write.definition.lastHome = found);
    return found;
  }

  private static boolean hasExactly(Table table, List<Write> writes) {
    boolean same = table.columns.length == writes.size();
    for (int i = 0; same && i < writes.size(); i++) {
      same = !writes.get(i).isRemoval() && table.column(writes.get(i).definition) != null;
    }
    return same;
  }

  private Table find(@Nullable Table from, List<Write> writes) {
    BitSet signature = from == null ? new BitSet() : (BitSet) from.signature.clone();
    for (Write write : writes) {
      signature.set(write.definition.index, !write.isRemoval());
    }
    Table known = bySignature.get(signature);
    if (known != null) {
      return known;
    }
    Stream<Definition> held =
        from == null ? Stream.empty() : Arrays.stream(from.columns).map(c -> c.definition);
    List<Definition> definitions =
        Stream.concat(held, writes.stream().map(write -> write.definition))
            .filter(definition -> signature.get(definition.index))
            .distinct()
            .sorted(Comparator.comparingInt(definition -> definition.index))
            .toList();
    Table table = new Table(numbers.nextClearBit(0), signature, definitions, undo);
    list(table, all.size());
    undo.push(
        () -> {
          unlist(table);
          // Other tables and the queries may hold on to it for a long time.
          table.trim();
        });
    return table;
  }

  /** Drops those of the empty tables that pass the test. */
  void dropEmpty(Predicate<Table> test) {
    for (int i = all.size() - 1; i >= 0; i--) {
      Table table = all.get(i);
      if (table.size == 0 && test.test(table)) {
        int position = i;
        unlist(table);
        undo.push(() -> list(table, position));
      }
    }
  }

  /** Keeps the number of tables in proportion to the number that are in use. */
  void prune() {
    if (all.size() > pruneAt) {
      dropEmpty(table -> true);
      pruneAt = 2 * all.size() + SPARE_TABLES;
    }
  }

  void retype(Definition definition, Type type) {
    // All is allocated before anything is replaced, so running out of memory leaves it whole.
    Map<Column, Object[]> retyped = new LinkedHashMap<>();
    for (Table table : all) {
      Column column = table.column(definition);
      if (column != null) {
        retyped.put(
            column, Leaves.retype(column.type, column.arrays, type, table.size, table.ids.length));
      }
    }
    all.forEach(Table::forgetExits);
    retyped.forEach(
        (column, arrays) -> {
          column.arrays = arrays;
          column.type = type;
          column.table.arraysReplaced();
          for (Watch watch : column.watches) {
            watch.startOver();
          }
        });
  }

  void addWatcher(Watcher watcher) {
    watchers.add(watcher);
    if (watcher.followsReferents) {
      referentWatchers.add(watcher);
    }
    all.forEach(watcher::attach);
  }

  void removeWatcher(Watcher watcher) {
    watchers.remove(watcher);
    referentWatchers.remove(watcher);
    all.forEach(watcher::detach);
  }

  private void list(Table table, int position) {
    if (table.number == byNumber.length) {
      byNumber = Arrays.copyOf(byNumber, byNumber.length * 2);
    }
    table.setListed(true);
    byNumber[table.number] = table;
    numbers.set(table.number);
    bySignature.put(table.signature, table);
    if (position < all.size()) {
      epoch++;
    }
    all.add(position, table);
    watchers.forEach(watcher -> watcher.attach(table));
  }

  @SuppressWarnings("NullAway") // No location holds the number of a dropped table.
  private void unlist(Table table) {
    all.remove(all.lastIndexOf(table));
    bySignature.remove(table.signature);
    numbers.clear(table.number);
    table.setListed(false);
    byNumber[table.number] = null;
    // Whoever still remembers it must not keep a chain of dropped tables alive.
    table.forgetExits();
    watchers.forEach(watcher -> watcher.detach(table));
    epoch++;
  }
}
