package dev.orrery.ecs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** The values of the entities that are being copied, in columns and so with no object for each. */
final class Originals {
  private static final class Source {
    final Column[] columns;
    final Rows copies;

    Source(Column[] columns) {
      this.columns = columns;
      this.copies = new Rows(columns);
    }
  }

  private final Rows[] sources;
  private final int[] rows;

  Originals(Storage storage, long[] ids) {
    sources = new Rows[ids.length];
    rows = new int[ids.length];
    IdentityHashMap<Table, Source> byTable = new IdentityHashMap<>();
    for (int i = 0; i < ids.length; i++) {
      long location = storage.locations.get(ids[i]);
      Source source = byTable.computeIfAbsent(storage.tables.at(location), Originals::sourceOf);
      sources[i] = source.copies;
      rows[i] = source.copies.append(source.columns, Locations.row(location));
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

  /** The writes that make a copy of the entity at an index. */
  List<Write> writesOf(int index, LongUnaryOperator references) {
    Rows source = sources[index];
    List<Write> writes = new ArrayList<>(source.definitions.length);
    for (int i = 0; i < source.definitions.length; i++) {
      writes.add(
          Write.copyOf(
              source.definitions[i], source.types[i], source.arrays[i], rows[index], references));
    }
    return writes;
  }
}
