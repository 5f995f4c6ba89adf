package dev.orrery.ecs.internal.storage;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.values.Binding;
import dev.orrery.ecs.internal.values.Leaves;
import dev.orrery.ecs.internal.values.ValueType;
import dev.orrery.ecs.internal.values.Values;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Copies of some rows of some columns. Once it is handed out, it no longer changes. */
public final class RowCopies {
  /** All components of the table that the rows are from, if that was given. */
  public final List<Definition> archetype;

  public final List<String> names;
  public final Definition[] definitions;
  public final ValueType[] types;
  public final Object[][] arrays;
  public final boolean holdsEntities;
  private int size;
  private int capacity;

  public RowCopies(Column[] columns) {
    this(List.of(), columns, 0);
  }

  public RowCopies(List<Definition> archetype, Column[] columns, int capacity) {
    this.archetype = archetype;
    this.capacity = capacity;
    definitions = new Definition[columns.length];
    types = new ValueType[columns.length];
    arrays = new Object[columns.length][];
    boolean references = false;
    String[] spelled = new String[columns.length];
    for (int i = 0; i < columns.length; i++) {
      definitions[i] = columns[i].definition;
      spelled[i] = definitions[i].name;
      types[i] = columns[i].type;
      references |= types[i].holdsEntities();
      arrays[i] = Leaves.allocate(types[i], capacity);
    }
    names = List.of(spelled);
    holdsEntities = references;
  }

  /** Room for copies of some components of other copies, which are given by their indexes. */
  public RowCopies(RowCopies source, int[] components) {
    archetype = source.archetype;
    names = Arrays.stream(components).mapToObj(source.names::get).toList();
    definitions =
        Arrays.stream(components).mapToObj(i -> source.definitions[i]).toArray(Definition[]::new);
    types = Arrays.stream(components).mapToObj(i -> source.types[i]).toArray(ValueType[]::new);
    arrays = Arrays.stream(types).map(type -> Leaves.allocate(type, 0)).toArray(Object[][]::new);
    holdsEntities = Arrays.stream(types).anyMatch(ValueType::holdsEntities);
  }

  /** Copies rows of the columns that this was made for, and returns the index here of the first. */
  public int append(Column[] columns, int row, int count) {
    int index = addRows(count);
    for (int i = 0; i < arrays.length; i++) {
      Leaves.copy(columns[i].arrays, row, arrays[i], index, count);
    }
    return index;
  }

  /** Adds rows for the caller to fill, and returns the index of the first. */
  public int addRows(int count) {
    if (size + count > capacity) {
      grow(size + count);
    }
    size += count;
    return size - count;
  }

  private void grow(int needed) {
    capacity = Math.max(needed, capacity * 2);
    for (int i = 0; i < arrays.length; i++) {
      arrays[i] = Leaves.resize(types[i], arrays[i], capacity);
    }
  }

  public int size() {
    return size;
  }

  public void remap(int row, LongUnaryOperator references) {
    for (int i = 0; i < arrays.length; i++) {
      Values.remap(types[i], arrays[i], row, references);
    }
  }

  public int indexOf(String foldedName) {
    for (int i = 0; i < definitions.length; i++) {
      if (definitions[i].folded.equals(foldedName)) {
        return i;
      }
    }
    return -1;
  }

  /** Whether a row of one of these components equals a row of the column, as of its type now. */
  public boolean sameAs(int index, int row, Column column, int columnRow) {
    // A component that was deleted may have come back as anything; any other has only grown.
    if (definitions[index] != column.definition && !types[index].sameLayout(column.type)) {
      return false;
    }
    if (types[index].equals(column.type)) {
      return Leaves.sameRow(column.type, arrays[index], row, column.arrays, columnRow);
    }
    Object[] old =
        Leaves.retype(
            types[index], Leaves.save(types[index], arrays[index], row), column.type, 1, 1);
    return Leaves.sameRow(column.type, old, 0, column.arrays, columnRow);
  }

  /**
   * A component as a value of its class, though it may date from before that gained fields; null if
   * it is not here.
   */
  public <T> @Nullable T decode(String foldedName, int row, Class<T> javaClass, Binding binding) {
    int index = indexOf(foldedName);
    if (index < 0) {
      return null;
    }
    ValueType type = types[index];
    if (type.sameLayout(binding.type)) {
      return javaClass.cast(binding.codec().read(arrays[index], row));
    } else if (!binding.type.extendsType(type)
        || !type.widen(binding.type).sameLayout(binding.type)) {
      throw WorldException.conflict(
          "Cannot read %s as %s: its type was %s then. Read it by name."
              .formatted(names.get(index), javaClass.getSimpleName(), type));
    }
    return javaClass.cast(
        binding
            .codec()
            .read(
                Leaves.retype(type, Leaves.save(type, arrays[index], row), binding.type, 1, 1), 0));
  }
}
