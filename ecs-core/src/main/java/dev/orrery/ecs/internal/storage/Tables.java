package dev.orrery.ecs.internal.storage;

import dev.orrery.ecs.internal.values.Leaves;
import dev.orrery.ecs.internal.values.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** All tables of a world in the order made, which is the order of iteration. */
public final class Tables implements Schema.Holder {
  private static final int SPARE_TABLES = 1024;

  /** Whoever keeps something for each table. */
  public interface Listener {
    default void added(Table table) {}

    void dropped(Table table);

    /** A component has gained or lost fields, so the arrays of its tables lie elsewhere. */
    default void retyped() {}
  }

  public final List<Table> all = new ArrayList<>();

  /** Past this many tables, the next tick drops the empty ones. */
  public int pruneAt = SPARE_TABLES;

  /** Grows when a table is dropped. Until then, {@link #all} only gains tables at its end. */
  int epoch;

  private final UndoLog undo;
  private final List<Listener> listeners = new ArrayList<>();
  private final Map<List<Definition>, Table> byArchetype = new HashMap<>();
  private final BitSet numbers = new BitSet();
  private Table[] byNumber = new Table[16];

  /** No number below this one is free. */
  private int firstFree;

  Tables(UndoLog undo) {
    this.undo = undo;
  }

  /** A number that changes whenever a table comes or goes. */
  public long version() {
    return (long) epoch << 32 | all.size();
  }

  public Table at(long location) {
    return byNumber[Locations.table(location)];
  }

  /** The table of the entities that have exactly these components, made now if it is new. */
  public Table of(Collection<Definition> components) {
    List<Definition> archetype = new ArrayList<>(components);
    archetype.sort(Comparator.comparingInt(definition -> definition.index));
    Table known = byArchetype.get(archetype);
    if (known != null) {
      return known;
    }
    firstFree = numbers.nextClearBit(firstFree);
    Table table = new Table(firstFree, archetype, undo);
    all.add(table);
    list(table);
    undo.push(
        () -> {
          unlist(all.remove(all.size() - 1));
          // A query may hold on to it for a long time.
          table.trim();
        });
    return table;
  }

  /** Drops those of the empty tables that pass the test. */
  public void dropEmpty(Predicate<Table> test) {
    List<Table> before = List.copyOf(all);
    List<Table> dropped = before.stream().filter(t -> t.size == 0 && test.test(t)).toList();
    dropped.forEach(this::unlist);
    all.removeIf(table -> !table.listed);
    undo.push(
        () -> {
          all.clear();
          all.addAll(before);
          dropped.forEach(this::list);
          epoch++;
        });
  }

  /** Keeps the number of tables in proportion to the number that are in use. */
  public void prune() {
    if (all.size() > pruneAt) {
      dropEmpty(table -> true);
      pruneAt = 2 * all.size() + SPARE_TABLES;
    }
  }

  /** Gives all columns of a component the arrays of another type. New fields get defaults. */
  @Override
  public void retype(Definition definition, ValueType type) {
    // All is allocated before anything is replaced, so running out of memory leaves it whole.
    Map<Column, Object[]> retyped = new LinkedHashMap<>();
    for (Table table : all) {
      Column column = table.column(definition);
      if (column != null) {
        retyped.put(
            column, Leaves.retype(column.type, column.arrays, type, table.size, table.ids.length));
      }
    }
    retyped.forEach(
        (column, arrays) -> {
          column.arrays = arrays;
          column.type = type;
          column.table.layoutChanged();
          if (column.tracker != null) {
            column.tracker.retyped();
          }
        });
    listeners.forEach(Listener::retyped);
  }

  @Override
  public boolean holds(Definition definition) {
    return all.stream().anyMatch(table -> table.size > 0 && table.column(definition) != null);
  }

  /** Tells a listener of the tables that there are, and of all that come and go from now on. */
  public void addListener(Listener listener) {
    listeners.add(listener);
    all.forEach(listener::added);
  }

  public void removeListener(Listener listener) {
    listeners.remove(listener);
  }

  private void list(Table table) {
    if (table.number == byNumber.length) {
      byNumber = Arrays.copyOf(byNumber, byNumber.length * 2);
    }
    table.setListed(true);
    byNumber[table.number] = table;
    numbers.set(table.number);
    byArchetype.put(table.archetype, table);
    listeners.forEach(listener -> listener.added(table));
  }

  @SuppressWarnings("NullAway") // No location holds the number of a dropped table.
  private void unlist(Table table) {
    byArchetype.remove(table.archetype);
    numbers.clear(table.number);
    firstFree = Math.min(firstFree, table.number);
    table.setListed(false);
    byNumber[table.number] = null;
    listeners.forEach(listener -> listener.dropped(table));
    epoch++;
  }
}
