package dev.orrery.ecs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The entities that have exactly one set of components: a row each, without gaps. */
final class Table {
  private static final int MIN_CAPACITY = 8;
  private static final Exit[] NO_EXITS = {};

  /** Its number in {@link Locations}. */
  final int number;

  final BitSet signature;
  final Column[] columns;
  final UndoLog undo;

  /** Whether a module guards any of its components. */
  final boolean hooked;

  /** False before it is among the world's tables, and once it is dropped. */
  boolean listed;

  long[] ids = {};
  int size;
  Watch[] watches = Column.UNWATCHED;

  /** Set while a callback holds arrays that it may write and that someone tracks. */
  @Nullable Loan loan;

  /** By component index: the way that adding or removing it takes, once an entity has gone it. */
  @Nullable Exit[] exits = NO_EXITS;

  Exit death = new Exit(this, null);

  /** The ids, and then the arrays of all columns in order. */
  Object[] leaves = {};

  private final @Nullable Column[] byIndex;
  private long drops;

  private boolean holdsObjects;

  Table(int number, BitSet signature, List<Definition> definitions, UndoLog undo) {
    this.number = number;
    this.signature = signature;
    this.undo = undo;
    this.byIndex = new Column[signature.length()];
    this.columns = new Column[definitions.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new Column(this, definitions.get(i));
      byIndex[definitions.get(i).index] = columns[i];
    }
    this.hooked = definitions.stream().anyMatch(definition -> definition.hooks != null);
    arraysReplaced();
  }

  /** Must follow any change of a column's arrays. */
  void arraysReplaced() {
    int count = 1;
    for (Column column : columns) {
      column.offset = count;
      count += column.arrays.length;
    }
    leaves = leaves.length == count ? leaves : new Object[count];
    leaves[0] = ids;
    holdsObjects = false;
    for (Column column : columns) {
      for (int i = 0; i < column.arrays.length; i++) {
        leaves[column.offset + i] = column.arrays[i];
        holdsObjects |= column.arrays[i] instanceof Object[];
      }
    }
    if (listed) {
      tellStrands();
    }
  }

  void setListed(boolean on) {
    listed = on;
    tellStrands();
  }

  private void tellStrands() {
    for (Column column : columns) {
      column.definition.strands.forEach(strand -> strand.follow(column));
    }
  }

  @Nullable Column column(Definition definition) {
    int index = definition.index;
    return index >= 0 && index < byIndex.length ? byIndex[index] : null;
  }

  @Nullable Column column(String foldedName) {
    for (Column column : columns) {
      if (column.definition.folded.equals(foldedName)) {
        return column;
      }
    }
    return null;
  }

  /** The columns of these folded names that it has; all, if they are null. */
  Column[] columns(@Nullable List<String> names) {
    return Arrays.stream(columns)
        .filter(column -> names == null || names.contains(column.definition.folded))
        .toArray(Column[]::new);
  }

  List<Column> columnsAmong(Set<String> foldedNames) {
    List<Column> found = new ArrayList<>(foldedNames.size());
    for (Column column : columns) {
      if (foldedNames.contains(column.definition.folded)) {
        found.add(column);
      }
    }
    return found;
  }

  /** Makes room for more rows. The caller fills them, and then raises {@link #size}. */
  void reserve(int more) {
    if (size + more > ids.length) {
      resize(Math.max(size + more, Math.max(MIN_CAPACITY, ids.length + ids.length / 2)));
    }
  }

  void copyRow(int from, int to) {

    for (Object array : leaves) {
      Leaves.copyCell(array, from, array, to);
    }
  }

  void forgetExits() {
    exits = NO_EXITS;
    death = new Exit(this, null);
  }

  /** A number that grows whenever a row comes or goes. */
  long turnover() {
    return 2 * drops + size;
  }

  void dropLastRow() {
    drops++;
    size--;
    release(size);
  }

  /** Lets go of the objects in a row that is not in use. */
  void release(int row) {
    if (holdsObjects) {
      Leaves.release(leaves, row);
    }
  }

  void dropAllRows() {
    drops += size;
    for (Object array : leaves) {
      if (array instanceof Object[] objects) {
        Arrays.fill(objects, 0, size, null);
      }
    }
    size = 0;
  }

  void trim() {
    if (ids.length > MIN_CAPACITY && size < ids.length / 4) {
      resize(size * 2);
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
      columns[i].arrays = arrays[i];
    }
    arraysReplaced();
  }
}
