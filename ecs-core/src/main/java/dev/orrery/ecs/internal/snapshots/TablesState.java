package dev.orrery.ecs.internal.snapshots;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Migration;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.storage.Table;
import dev.orrery.ecs.internal.values.Coercion;
import dev.orrery.ecs.internal.values.Leaves;
import dev.orrery.ecs.internal.writes.Spawner;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The components that a world knows, and its entities with their values. */
public final class TablesState implements WorldState {
  /** An id, and the entity's place in {@link Locations}. */
  private static final int ENTITY_BYTES = 16;

  /** What {@link Locations} takes for an entity at worst. */
  private static final int MOST_LOCATION_BYTES = 64;

  /** The rows of one table: for each index of a component, in rising order, its arrays. */
  @SuppressWarnings("ArrayRecordComponent") // Images are never compared.
  private record SavedTable(long[] ids, int[] components, Object[][] columns) {}

  /**
   * The sections "components" and "tables".
   *
   * @param tables in the order of iteration, with the empty ones, which keep their place in it
   */
  private record SavedTables(SavedSchema components, List<SavedTable> tables) implements Saved {
    @Override
    public void writeTo(SnapshotOutput out) {
      out.section("components");
      components.writeTo(out);
      out.section("tables");
      out.list(tables, table -> write(out, table));
    }

    private void write(SnapshotOutput out, SavedTable table) {
      out.ids(table.ids);
      out.count(table.components.length);
      for (int i = 0; i < table.components.length; i++) {
        out.count(table.components[i]);
        ValueFormat.write(
            out, components.typeAt(table.components[i]), table.columns[i], table.ids.length);
      }
    }
  }

  private final Storage storage;
  private final Schema schema;
  private final Spawner spawner;

  public TablesState(Storage storage, Schema schema, Spawner spawner) {
    this.storage = storage;
    this.schema = schema;
    this.spawner = spawner;
  }

  static Saved read(SnapshotInput in) {
    in.section("components");
    SavedSchema components = SavedSchema.read(in, "component");
    in.section("tables");
    return new SavedTables(components, in.list(() -> readTable(in, components)));
  }

  private static SavedTable readTable(SnapshotInput in, SavedSchema components) {
    long[] ids = in.ids(MOST_LOCATION_BYTES);
    int[] indexes = new int[in.length(2 * SnapshotInput.OBJECT_BYTES)];
    Object[][] columns = new Object[indexes.length][];
    int last = -1;
    for (int i = 0; i < indexes.length; i++) {
      indexes[i] = in.count();
      SnapshotInput.require(
          indexes[i] > last && indexes[i] < components.entries().size(),
          "a column is out of order");
      last = indexes[i];
      SnapshotInput.require(components.entries().get(last) != null, "a column is of no component");
      columns[i] = ValueFormat.read(in, components.typeAt(last), ids.length);
    }
    in.charge(4L * SnapshotInput.OBJECT_BYTES);
    return new SavedTable(ids, indexes, columns);
  }

  @Override
  public Saved save() {
    return new SavedTables(
        SavedSchema.of(schema), storage.tables.all.stream().map(TablesState::copy).toList());
  }

  private static SavedTable copy(Table table) {
    int[] components = new int[table.columns.length];
    Object[][] columns = new Object[components.length][];
    for (int i = 0; i < components.length; i++) {
      Column column = table.columns[i];
      if (table.size > 0 && column.type.isOpaque()) {
        throw SavedSchema.opaque(
            "the component '" + column.definition.name + "' of entity " + table.ids[0],
            column.definition);
      }
      components[i] = column.definition.index;
      columns[i] = Leaves.copyOfRange(column.type, column.arrays, 0, table.size);
    }
    return new SavedTable(Arrays.copyOf(table.ids, table.size), components, columns);
  }

  @Override
  public void restore(WorldImage image, boolean sameModules) {
    SavedTables saved = image.part(SavedTables.class);
    List<SavedSchema.@Nullable Target> targets =
        saved.components.restoreTo(schema, image, sameModules);
    Set<List<Integer>> archetypes = new HashSet<>();
    Restoring.explain(
        () -> {
          long entities = saved.tables.stream().mapToLong(table -> table.ids.length).sum();
          spawner.checkRoom(entities);
          storage.locations.reserveBelow(storage.nextId(), (int) entities);
          for (SavedTable table : saved.tables) {
            Restoring.require(
                archetypes.add(Arrays.stream(table.components).boxed().toList()),
                "two tables have the same components");
            restore(table, targets);
          }
        });
  }

  /** Tables that differed only in a component that was dropped become one. */
  private void restore(SavedTable saved, List<SavedSchema.@Nullable Target> targets) {
    Table table =
        storage.tables.of(
            Arrays.stream(saved.components)
                .mapToObj(targets::get)
                .filter(Objects::nonNull)
                .map(SavedSchema.Target::definition)
                .toList());
    table.reserve(saved.ids.length);
    for (int i = 0; i < saved.components.length; i++) {
      SavedSchema.Target target = targets.get(saved.components[i]);
      if (target != null) {
        Definition definition = target.definition();
        Migration.carry(
            new Coercion(storage),
            target.rows(saved.columns[i], saved.ids.length),
            definition,
            requireNonNull(table.column(definition)).arrays,
            table.size,
            definition.defaultValue);
      }
    }
    for (long id : saved.ids) {
      Restoring.require(
          id > 0 && id < storage.nextId(), "an entity has an id that was never given");
      Restoring.require(!storage.contains(id), "two entities have the same id");
      table.ids[table.size] = id;
      storage.locations.add(id, table, table.size++);
    }
  }

  @Override
  public void addTo(Checksum checksum) {
    Digest subject = new Digest().add("entity");
    for (Table table : storage.tables.all) {
      for (int row = 0; row < table.size; row++) {
        checksum.include(checksum.about(subject).add(table.ids[row]));
      }
      for (Column column : table.columns) {
        if (table.size > 0 && !column.type.isOpaque()) {
          add(checksum, column);
        }
      }
    }
  }

  private static void add(Checksum checksum, Column column) {
    Digest subject = new Digest().add("component").add(column.definition.folded);
    Checksum.addType(subject, column.type);
    for (int row = 0; row < column.table.size; row++) {
      Digest fact = checksum.about(subject).add(column.table.ids[row]);
      Checksum.addRow(fact, column.type, column.arrays, row);
      checksum.include(fact);
    }
  }

  @Override
  public long arrayBytes() {
    return bytesOfRows(
        storage.locations.size(),
        columns().mapToLong(column -> (long) column.arrays.length * column.table.size).sum());
  }

  /** About the bytes of so many entities, with so many cells in all. */
  public static long bytesOfRows(long entities, long cells) {
    return ENTITY_BYTES * entities + Long.BYTES * cells;
  }

  @Override
  public long objectBytes() {
    return columns().mapToLong(ObjectSizes::of).sum();
  }

  private Stream<Column> columns() {
    return storage.tables.all.stream().flatMap(table -> Arrays.stream(table.columns));
  }
}
