package dev.orrery.ecs.internal.storage;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.internal.values.Codec;
import dev.orrery.ecs.internal.values.Leaves;
import dev.orrery.ecs.internal.values.Place;
import dev.orrery.ecs.internal.values.ValueType;
import dev.orrery.ecs.internal.values.Values;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A checked value, or a removal, on its way to one component. */
public final class ComponentValue {
  public final Definition definition;

  /**
   * The type of the value, which may be wider than that of the definition until it is committed.
   */
  public final ValueType type;

  /** The value as arrays of one row; null for a removal. */
  private final Object @Nullable [] row;

  private ComponentValue(Definition definition, ValueType type, Object @Nullable [] row) {
    this.definition = definition;
    this.type = type;
    this.row = row;
  }

  static ComponentValue plain(Definition definition, ValueType type, @Nullable Object value) {
    return new ComponentValue(definition, type, Leaves.rowOf(type, value));
  }

  public static ComponentValue zero(Definition definition) {
    return plain(definition, definition.type, Values.initial(definition.type));
  }

  public static ComponentValue typed(Definition definition, Codec codec, Object value) {
    Object[] row = Leaves.allocate(definition.type, 1);
    codec.write(row, 0, value);
    return new ComponentValue(definition, definition.type, row);
  }

  public static ComponentValue copyOf(Column column, int from, LongUnaryOperator references) {
    return copyOf(column.definition, column.type, column.arrays, from, references);
  }

  public static ComponentValue copyOf(
      Definition definition,
      ValueType type,
      Object[] arrays,
      int from,
      LongUnaryOperator references) {
    Object[] row = Leaves.save(type, arrays, from);
    Values.remap(type, row, 0, references);
    return new ComponentValue(definition, type, row);
  }

  public static ComponentValue removal(Definition definition) {
    return new ComponentValue(definition, definition.type, null);
  }

  public boolean isRemoval() {
    return row == null;
  }

  public Object[] row() {
    return requireNonNull(row);
  }

  /** Stores the value in arrays of a type that may have gained fields since it was checked. */
  public void storeIn(ValueType target, Object[] arrays, int at) {
    boolean fits = type.leaves.length == target.leaves.length;
    Leaves.copy(fits ? row() : Leaves.retype(type, row(), target, 1, 1), 0, arrays, at);
  }

  /** Whether writing this changes a component that holds the other, or with null is missing. */
  public boolean differsFrom(@Nullable ComponentValue held) {
    if (held == null || row == null) {
      return held != null || row != null;
    }
    return !Leaves.sameRow(type, row, 0, held.row(), 0);
  }

  /** Whether a module checks, indexes or reacts to any of these. */
  public static boolean anyGuarded(List<ComponentValue> values) {
    for (int i = 0; i < values.size(); i++) {
      if (values.get(i).definition.guarded) {
        return true;
      }
    }
    return false;
  }

  /** Adds this to values that are written together, and refuses a second for one component. */
  public void addOnceTo(List<ComponentValue> values) {
    for (ComponentValue earlier : values) {
      if (earlier.definition.folded.equals(definition.folded)) {
        throw Place.of(definition.name)
            .refuse("it is given twice, and names ignore letter case. Keep one.");
      }
    }
    values.add(this);
  }
}
