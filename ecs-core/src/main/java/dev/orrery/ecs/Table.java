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

  /** Its number in {@link Locations}. */
  final int number;

  final BitSet signature;
  final Column[] columns;
  final UndoLog undo;
  long[] ids = {};
  int size;
  Watch[] watches = Column.UNWATCHED;

  /** Set while a callback holds arrays that it may write and that someone tracks. */
  @Nullable Loan loan;

  /** By component index: the table that has that component added or removed, once it is known. */
  @Nullable Table[] neighbours = {};

  private final @Nullable Column[] byIndex;
  private final Tables owner;
  private long drops;

  Table(int number, BitSet signature, List<Definition> definitions, Tables owner) {
    this.number = number;
    this.signature = signature;
    this.owner = owner;
    this.undo = owner.undo;
    this.byIndex = new Column[signature.length()];
    this.columns = new Column[definitions.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new Column(this, definitions.get(i));
      byIndex[definitions.get(i).index] = columns[i];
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
    ids[to] = ids[from];
    for (Column column : columns) {
      Leaves.copy(column.type, column.arrays, from, column.arrays, to);
    }
  }

  /** A number that grows whenever a row comes or goes. */
  long turnover() {
    return 2 * drops + size;
  }

  void dropLastRow() {
    drops++;
    size--;
    for (Column column : columns) {
      Leaves.release(column.arrays, size);
    }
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
      arrays[i] = Leaves.resize(columns[i].type, columns[i].arrays, size, capacity);
    }
    owner.layout++;
    ids = newIds;
    for (int i = 0; i < columns.length; i++) {
      columns[i].arrays = arrays[i];
    }
  }
}
