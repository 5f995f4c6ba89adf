package dev.orrery.ecs.internal.storage;

import dev.orrery.ecs.internal.values.ValueType;
import dev.orrery.ecs.internal.values.Width;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The arrays of one field in all tables, so that reading it at a location takes two loads. It is
 * kept only for fields that are read by entity. Generated code uses its members by name.
 */
public final class FieldArrays {
  /** By table number. Its class is that of the field, such as {@code double[][]}. */
  public @Nullable Object[] arrays;

  private final int leaf;

  /** Null if it holds the columns themselves. */
  private final @Nullable Width width;

  private FieldArrays(int leaf, @Nullable Width width) {
    this.leaf = leaf;
    this.width = width;
    this.arrays =
        (Object[]) Array.newInstance(width == null ? Column.class : width.element.arrayType(), 0);
  }

  /** That of a leaf of the component's type as it is now. */
  public static FieldArrays of(Tables tables, Definition definition, int leaf) {
    return of(tables, definition, leaf, definition.type.leaves[leaf].width);
  }

  /** One that has the component's columns in place of a field's arrays. */
  public static FieldArrays ofColumns(Tables tables, Definition definition) {
    return of(tables, definition, 0, null);
  }

  private static FieldArrays of(
      Tables tables, Definition definition, int leaf, @Nullable Width width) {
    for (FieldArrays known : definition.fieldArrays) {
      if (known.leaf == leaf && known.width == width) {
        return known;
      }
    }
    FieldArrays field = new FieldArrays(leaf, width);
    for (Table table : tables.all) {
      Column column = table.column(definition);
      if (column != null) {
        field.follow(column);
      }
    }
    definition.fieldArrays.add(field);
    return field;
  }

  /** Takes note of the column's arrays, or that its table is gone. */
  void follow(Column column) {
    int table = column.table.number;
    if (table >= arrays.length) {
      arrays = Arrays.copyOf(arrays, table + 1 + table / 2);
    }
    ValueType[] leaves = column.type.leaves;
    boolean fits = leaf < leaves.length && leaves[leaf].width == width;
    arrays[table] =
        !column.table.listed ? null : width == null ? column : fits ? column.arrays[leaf] : null;
  }

  /** Whether there is an entity at this location that has the field. */
  public boolean contains(long location) {
    int table = Locations.table(location);
    return table >= 0 && table < arrays.length && arrays[table] != null;
  }
}
