package dev.orrery.ecs.internal.writes;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Table;
import dev.orrery.ecs.internal.storage.TableEdge;
import dev.orrery.ecs.internal.storage.Tables;
import dev.orrery.ecs.internal.values.Leaves;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What writing one bundle does to an entity of one table, worked out once. */
final class WritePlan {
  /** Null for a spawn. */
  final @Nullable Table source;

  final Table target;

  /** Null unless the entity moves from one table to another. */
  final @Nullable TableEdge edge;

  /** The columns of the target that get a value, and the part of the bundle that holds each. */
  private final Column[] columns;

  private final int[] parts;
  private final Bundle bundle;

  WritePlan(Tables tables, @Nullable Table source, Bundle bundle) {
    this.source = source;
    this.bundle = bundle;
    this.target = targetOf(tables, source, bundle);
    this.edge = source == null || source == target ? null : new TableEdge(source, target);
    this.parts =
        IntStream.range(0, bundle.parts.length).filter(i -> bundle.arrays[i].length > 0).toArray();
    this.columns = new Column[parts.length];
    Arrays.setAll(columns, i -> requireNonNull(target.column(bundle.parts[parts[i]].definition())));
  }

  private static Table targetOf(Tables tables, @Nullable Table source, Bundle bundle) {
    Set<Definition> components = new LinkedHashSet<>();
    for (Column column : source == null ? new Column[0] : source.columns) {
      components.add(column.definition);
    }
    boolean moves = false;
    for (Bundle.Part part : bundle.parts) {
      moves |=
          part.removes() ? components.remove(part.definition()) : components.add(part.definition());
    }
    return source == null || moves ? tables.of(components) : source;
  }

  /** Writes a row of the bundle over the values of an entity that stays where it is. */
  void overwrite(int bundleRow, int row) {
    for (int i = 0; i < parts.length; i++) {
      columns[i].write(row, bundle.arrays[parts[i]], bundleRow);
    }
  }

  /** Copies a row of the bundle into a row that is new to the target. */
  void fill(int bundleRow, int row) {
    for (int i = 0; i < parts.length; i++) {
      Leaves.copy(bundle.arrays[parts[i]], bundleRow, columns[i].arrays, row);
    }
  }

  /** The same for rows that follow each other. */
  void fill(int bundleRow, int row, int count) {
    if (count == 1) {
      fill(bundleRow, row);
      return;
    }
    for (int i = 0; i < parts.length; i++) {
      Leaves.copy(bundle.arrays[parts[i]], bundleRow, columns[i].arrays, row, count);
    }
  }

  /** Repeats a row that was filled until there are {@code count} of it. */
  void repeat(int row, int count) {
    for (Column column : columns) {
      Leaves.repeat(column.type, column.arrays, row, count);
    }
  }
}
