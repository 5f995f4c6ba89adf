package dev.orrery.ecs.internal.storage;

import dev.orrery.ecs.internal.collections.Bits;
import dev.orrery.ecs.internal.collections.LongList;
import dev.orrery.ecs.internal.values.Leaves;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An archetype: the entities that have exactly one set of components, a row each, without gaps. */
public final class Table {
  private static final int MIN_CAPACITY = 8;

  /** Whoever follows the rows that come and go. Undoing a write tells no tracker. */
  public interface Tracker {
    /** The row is about to leave, and the last row to take its place. */
    void beforeLeaving(int row);

    /** The last rows of the table are new. */
    void entered(int count);
  }

  /** Its number in {@link Locations}. */
  public final int number;

  /** In the order of their definitions' indexes. */
  public final Column[] columns;

  /** Whether a module guards any of its components. */
  public final boolean guarded;

  public long[] ids = LongList.EMPTY;
  public int size;

  /** Null while nobody follows its changes. */
  public @Nullable Tracker tracker;

  /** The rows that any waiting command concerns. No row moves while commands wait. */
  public final Bits pending = new Bits();

  /** Those of them whose despawn waits. */
  public final Bits doomed = new Bits();

  public final List<Definition> archetype;
  final UndoLog undo;

  /** False before it is among the world's tables, and once it is dropped. */
  boolean listed;

  /** The ids, and then the arrays of all columns in order. */
  Object[] leaves = {};

  /** For how many flushes it has been {@linkplain #isSparse sparse}, plus 1; otherwise 0. */
  int sparseAge;

  /** The columns, hashed by the index of their definition. At least half of it is empty. */
  private final @Nullable Column[] slots;

  private @Nullable TableEdge despawnEdge;
  private long drops;
  private boolean holdsObjects;

  Table(int number, List<Definition> archetype, UndoLog undo) {
    this.number = number;
    this.archetype = archetype;
    this.undo = undo;
    this.columns = new Column[archetype.size()];
    this.slots = new Column[Integer.highestOneBit(2 * columns.length + 1) * 2];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new Column(this, archetype.get(i));
      slots[slotOf(archetype.get(i))] = columns[i];
    }
    this.guarded = archetype.stream().anyMatch(definition -> definition.guarded);
    layoutChanged();
  }

  private int slotOf(Definition definition) {
    int slot = definition.index & (slots.length - 1);
    for (Column taken; (taken = slots[slot]) != null && taken.definition != definition; ) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  public @Nullable Column column(Definition definition) {
    Column first = slots[definition.index & (slots.length - 1)];
    return first == null || first.definition == definition ? first : slots[slotOf(definition)];
  }

  public @Nullable Column column(String foldedName) {
    for (Column column : columns) {
      if (column.definition.folded.equals(foldedName)) {
        return column;
      }
    }
    return null;
  }

  /** The columns of these folded names that it has; all, if they are null. */
  public Column[] columns(@Nullable Collection<String> foldedNames) {
    return Arrays.stream(columns)
        .filter(column -> foldedNames == null || foldedNames.contains(column.definition.folded))
        .toArray(Column[]::new);
  }

  /** Must follow any change of a column's type. */
  void layoutChanged() {
    int count = 1;
    holdsObjects = false;
    for (Column column : columns) {
      column.offset = count;
      count += column.arrays.length;
      holdsObjects |= column.type.holdsObjects();
    }
    leaves = new Object[count];
    despawnEdge = null;
    arraysReplaced();
  }

  private void arraysReplaced() {
    leaves[0] = ids;
    for (Column column : columns) {
      System.arraycopy(column.arrays, 0, leaves, column.offset, column.arrays.length);
    }
    if (listed) {
      updateFieldArrays();
    }
  }

  void setListed(boolean on) {
    listed = on;
    updateFieldArrays();
  }

  private void updateFieldArrays() {
    for (Column column : columns) {
      column.definition.fieldArrays.forEach(field -> field.follow(column));
    }
  }

  public TableEdge despawnEdge() {
    if (despawnEdge == null) {
      despawnEdge = new TableEdge(this, null);
    }
    return despawnEdge;
  }

  /** Makes room for more rows. The caller fills them, and then raises {@link #size}. */
  public void reserve(int more) {
    if (size + more > ids.length) {
      // The first rows get no spare room, as many an archetype never has a second entity.
      int grown = ids.length == 0 ? 0 : Math.max(MIN_CAPACITY, ids.length + ids.length / 2);
      resize(Math.max(size + more, grown));
    }
  }

  /** A number that grows whenever a row comes or goes. */
  long turnover() {
    return 2 * drops + size;
  }

  void dropLastRows(int count) {
    drops += count;
    size -= count;
    if (holdsObjects) {
      Leaves.release(leaves, size, size + count);
    }
  }

  /** Whether most of its room is unused. */
  boolean isSparse() {
    return size < ids.length >> 2 && ids.length > MIN_CAPACITY;
  }

  void trim() {
    if (isSparse()) {
      resize(size * 2);
      pending.trim();
      doomed.trim();
      Arrays.stream(columns).forEach(column -> column.awaited.trim());
    }
  }

  private void resize(int capacity) {
    // All is allocated before anything is replaced, so running out of memory leaves it whole.
    long[] newIds = Arrays.copyOf(ids, capacity);
    Object[][] arrays = new Object[columns.length][];
    for (int i = 0; i < columns.length; i++) {
      arrays[i] = Leaves.resize(columns[i].type, columns[i].arrays, capacity);
    }
    ids = newIds;
    for (int i = 0; i < columns.length; i++) {
      System.arraycopy(arrays[i], 0, columns[i].arrays, 0, arrays[i].length);
    }
    arraysReplaced();
  }
}
