package dev.orrery.ecs;

import static java.util.Objects.requireNonNull;

import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A checked value, or a removal, on its way to one component. */
final class Write {
  final Definition definition;

  /**
   * The type of the value, which may be wider than that of the definition until it is committed.
   */
  final Type type;

  /** The value as arrays of one row; null for a removal. */
  private final Object @Nullable [] row;

  private Write(Definition definition, Type type, Object @Nullable [] row) {
    this.definition = definition;
    this.type = type;
    this.row = row;
  }

  static Write plain(Definition definition, Type type, @Nullable Object value) {
    Object[] row = Leaves.allocate(type, 1);
    Values.write(type, row, 0, value);
    return new Write(definition, type, row);
  }

  static Write typed(Definition definition, Codec codec, Object value) {
    Object[] row = Leaves.allocate(definition.type, 1);
    codec.write(row, 0, value);
    return new Write(definition, definition.type, row);
  }

  static Write copyOf(Column column, int from, LongUnaryOperator references) {
    return copyOf(column.definition, column.type, column.arrays, from, references);
  }

  static Write copyOf(
      Definition definition, Type type, Object[] arrays, int from, LongUnaryOperator references) {
    Object[] row = Leaves.save(type, arrays, from);
    Values.remap(type, row, 0, references);
    return new Write(definition, type, row);
  }

  static Write removal(Definition definition) {
    return new Write(definition, definition.type, null);
  }

  boolean isRemoval() {
    return row == null;
  }

  Object[] row() {
    return requireNonNull(row);
  }

  /** Whether this would leave a row of the column, which is null if it is missing, as it is. */
  boolean changesNothing(@Nullable Column column, int at) {
    if (column == null || row == null) {
      return column == null && row == null;
    }
    return type.equals(column.type) && Leaves.sameRow(type, row, 0, column.arrays, at);
  }

  void storeIn(Column column, int at) {
    // A struct can gain fields while a command waits.
    boolean fits = type.leaves.length == column.type.leaves.length;
    Object[] arrays = fits ? row() : Leaves.retype(type, row(), column.type, 1, 1);
    Leaves.copy(column.type, arrays, 0, column.arrays, at);
  }
}
