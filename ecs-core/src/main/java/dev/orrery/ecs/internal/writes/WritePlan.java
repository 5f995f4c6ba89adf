package dev.orrery.ecs.internal.writes;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Table;
import dev.orrery.ecs.internal.storage.TableEdge;
import dev.orrery.ecs.internal.storage.Tables;
import dev.orrery.ecs.internal.values.Leaves;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What writing one bundle does to an entity of one table, worked out once. */
final class WritePlan extends Destination {
  /** Null for a spawn. */
  final @Nullable Table source;

  final Bundle bundle;

  /** The columns of the source that it writes or removes. */
  final Column[] touched;

  /** Whether the entity gains or loses a component. */
  final boolean moves;

  /** Whether a module may answer it with further writes. */
  final boolean reacts;

  private final Tables tables;

  /** The parts of the bundle that hold values. */
  private final int[] parts;

  // Found when the plan is first carried out: tables are iterated in the order in which they are
  // made, so a command must not make its table before its turn.
  private @Nullable Table target;
  private @Nullable TableEdge edge;

  /** The column of the target that each of those parts goes to. */
  private Column[] columns = {};

  WritePlan(Tables tables, @Nullable Table source, Bundle bundle) {
    super(bundle.parts.length);
    this.tables = tables;
    this.source = source;
    this.bundle = bundle;
    this.parts =
        IntStream.range(0, bundle.parts.length).filter(i -> bundle.arrays[i].length > 0).toArray();
    List<Column> held = new ArrayList<>(1);
    boolean differs = source == null;
    for (Bundle.Part part : bundle.parts) {
      Column column = source == null ? null : source.column(part.definition());
      differs |= part.removes() == (column != null);
      if (column != null) {
        held.add(column);
      }
    }
    this.touched = held.toArray(Column[]::new);
    this.moves = differs;
    this.reacts =
        bundle.guarded
            && Arrays.stream(bundle.hooks).anyMatch(hooks -> hooks != null && hooks.reacts());
    if (!moves) {
      target();
    }
  }

  /** The table that the entity ends up in, made now if it is new. */
  Table target() {
    return target != null ? target : findTarget();
  }

  /** The way there, for a plan that moves an entity. */
  TableEdge edge() {
    if (edge == null) {
      edge = new TableEdge(requireNonNull(source), target());
    }
    return edge;
  }

  private Table findTarget() {
    Table found = moves ? tables.of(componentsAfterwards()) : requireNonNull(source);
    columns = new Column[parts.length];
    Arrays.setAll(columns, i -> requireNonNull(found.column(bundle.parts[parts[i]].definition())));
    for (int i = 0; i < parts.length; i++) {
      arrays[parts[i]] = columns[i].arrays;
    }
    target = found;
    return found;
  }

  private Set<Definition> componentsAfterwards() {
    Set<Definition> components = new HashSet<>();
    for (Column column : source == null ? new Column[0] : source.columns) {
      components.add(column.definition);
    }
    for (Bundle.Part part : bundle.parts) {
      if (part.removes()) {
        components.remove(part.definition());
      } else {
        components.add(part.definition());
      }
    }
    return components;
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
      Object[] value = bundle.arrays[parts[i]];
      if (touched.length == 0 || !cameAlongEqual(columns[i], row, value, bundleRow)) {
        Leaves.copy(value, bundleRow, columns[i].arrays, row);
      }
    }
  }

  /** A value that has moved with its row stays if it is equal, as in {@link Column#write}. */
  private boolean cameAlongEqual(Column column, int row, Object[] value, int bundleRow) {
    return requireNonNull(source).column(column.definition) != null
        && Leaves.sameRow(column.type, value, bundleRow, column.arrays, row);
  }

  /** The same for rows that follow each other. */
  void fill(int bundleRow, int row, int count) {
    if (count == 1 || (touched.length > 0 && parts.length > 0)) {
      for (int i = 0; i < count; i++) {
        fill(bundleRow + i, row + i);
      }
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
