package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.ComponentValue;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.storage.RowCopies;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.storage.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** The values of the entities that are being copied, in columns and so with no object for each. */
final class Originals {
  private static final class Source {
    final Column[] columns;
    final RowCopies copies;

    Source(Column[] columns) {
      this.columns = columns;
      this.copies = new RowCopies(columns);
    }
  }

  private final RowCopies[] sources;
  private final int[] rows;

  Originals(Storage storage, long[] ids) {
    sources = new RowCopies[ids.length];
    rows = new int[ids.length];
    IdentityHashMap<Table, Source> byTable = new IdentityHashMap<>();
    for (int i = 0; i < ids.length; i++) {
      long location = storage.locations.get(ids[i]);
      Source source = byTable.computeIfAbsent(storage.tables.at(location), Originals::sourceOf);
      sources[i] = source.copies;
      rows[i] = source.copies.append(source.columns, Locations.row(location), 1);
    }
  }

  /** What the world keeps up to date is not copied. */
  private static Source sourceOf(Table table) {
    Column[] columns =
        Arrays.stream(table.columns)
            .filter(column -> !column.definition.readOnly)
            .toArray(Column[]::new);
    return new Source(columns);
  }

  /** The values that make a copy of the entity at an index. */
  List<ComponentValue> valuesOf(int index, LongUnaryOperator references) {
    RowCopies source = sources[index];
    List<ComponentValue> values = new ArrayList<>(source.definitions.length);
    for (int i = 0; i < source.definitions.length; i++) {
      values.add(
          ComponentValue.copyOf(
              source.definitions[i], source.types[i], source.arrays[i], rows[index], references));
    }
    return values;
  }
}
