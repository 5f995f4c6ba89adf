package dev.orrery.ecs.internal.storage;

import dev.orrery.ecs.internal.collections.Bits;
import dev.orrery.ecs.internal.values.Leaves;
import dev.orrery.ecs.internal.values.ValueType;
import org.jspecify.annotations.Nullable;

/** The values of one component in one table. Generated loops use its members by name. */
public final class Column {
  /** Whoever follows the changes of a column. Undoing a write tells no tracker. */
  public interface Tracker {
    /** The row is about to be written, and still holds its old value. */
    void beforeWrite(int row);

    /** The column has just gained or lost fields. */
    void retyped();
  }

  public final Table table;
  public final Definition definition;

  public ValueType type;

  /** One array for each leaf of the type. It is the same object until the type changes. */
  public Object[] arrays;

  /** Null while nobody follows its changes, so that writes pay nothing. */
  public @Nullable Tracker tracker;

  /**
   * How many reasons there are for an update loop to hand each result to the writer, and not store
   * it itself: a module guards the component, a command waits to write it, or a space is following
   * the loop row by row.
   */
  public int diversions;

  /** The rows whose value a waiting command may write or remove. */
  public final Bits awaited = new Bits();

  /** Where its arrays begin among all those of its table. */
  int offset;

  Column(Table table, Definition definition) {
    this.table = table;
    this.definition = definition;
    this.type = definition.type;
    this.arrays = Leaves.allocate(type, 0);
    this.diversions = definition.guarded ? 1 : 0;
  }

  /** Whether a tracker or the undo log must learn of its writes. */
  public boolean isTracked() {
    return tracker != null || table.undo.isActive();
  }

  /** Must come before a single row is written in place, while the old value can still be read. */
  public void beforeWrite(int row) {
    if (tracker != null) {
      tracker.beforeWrite(row);
    }
    if (table.undo.isActive() && table.undo.covers(table.ids[row])) {
      saveForUndo(row, row + 1);
    }
  }

  /** Lets the atomic write under way, if there is one, bring back what these rows hold now. */
  public void saveForUndo(int from, int to) {
    if (table.undo.isActive()) {
      Object[] saved = Leaves.copyOfRange(type, arrays, from, to);
      table.undo.push(() -> Leaves.copy(saved, 0, arrays, from, to - from));
    }
  }

  /** Replaces the value of a row with a row of other arrays of this type. */
  public void write(int row, Object[] source, int sourceRow) {
    // An equal json value may list its members in another order, and must not replace this one.
    boolean compare = isTracked() || type.holdsObjects();
    if (!compare || !Leaves.sameRow(type, source, sourceRow, arrays, row)) {
      beforeWrite(row);
      Leaves.copy(source, sourceRow, arrays, row);
    }
  }
}
