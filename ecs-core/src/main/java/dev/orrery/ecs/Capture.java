package dev.orrery.ecs;

import dev.orrery.ecs.internal.Internal;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.storage.RowCopies;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.storage.Table;
import dev.orrery.ecs.internal.writes.Entities;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Entities as they were at one moment, for showing outside the world: references to the dead read
 * as null, and lists leave them out. It never changes, and any thread may read it.
 */
public final class Capture extends AbstractList<EntityState> implements RandomAccess {
  private final long[] ids;
  private final RowCopies[] sources;
  private final int[] rows;
  private final Map<Long, String> keys = new HashMap<>();
  private final Map<String, Type> types = new LinkedHashMap<>();
  private long bytes;

  Capture(Storage storage, Entities finder, List<Entity> entities, @Nullable List<String> names) {
    ids = new long[entities.size()];
    sources = new RowCopies[ids.length];
    rows = new int[ids.length];
    LongUnaryOperator living = id -> storage.contains(id) ? noteKey(storage, id) : 0;
    IdentityHashMap<Table, Source> byTable = new IdentityHashMap<>();
    int index = 0;
    for (Entity entity : entities) {
      long location = finder.locate(entity.id(), "the components");
      Source source =
          byTable.computeIfAbsent(storage.tables.at(location), table -> new Source(table, names));
      ids[index] = noteKey(storage, entity.id());
      sources[index] = source.copies;
      rows[index] = source.copies.append(source.columns, Locations.row(location), 1);
      source.copies.remap(rows[index++], living);
      bytes += source.rowBytes;
    }
    byTable.values().stream()
        .flatMap(source -> Arrays.stream(source.copies.definitions))
        .sorted(Comparator.comparingInt(definition -> definition.index))
        .forEach(definition -> types.put(definition.name, Type.of(definition.type)));
  }

  private static final class Source {
    final Column[] columns;
    final RowCopies copies;
    final int rowBytes;

    Source(Table table, @Nullable List<String> names) {
      columns = table.columns(names);
      copies = new RowCopies(columns);
      rowBytes = 16 + 8 * Arrays.stream(columns).mapToInt(column -> column.arrays.length).sum();
    }
  }

  private long noteKey(Storage storage, long id) {
    String key = storage.keys.keyOf(id);
    if (key != null) {
      keys.put(id, key);
    }
    return id;
  }

  @Override
  public EntityState get(int index) {
    return new EntityState(ids[index], keyOf(new Entity(ids[index])), sources[index], rows[index]);
  }

  @Override
  public int size() {
    return ids.length;
  }

  /** The components that at least one of the entities holds, in the world's order. */
  public Map<String, Type> getTypes() {
    return Collections.unmodifiableMap(types);
  }

  /** The key of one of the entities, or of one that they refer to, if it has one. */
  public @Nullable String keyOf(Entity entity) {
    return keys.isEmpty() ? null : keys.get(entity.id());
  }

  /**
   * Roughly the memory of its own that this holds. Strings and lists are shared with the world.
   *
   * @hidden
   */
  @Internal
  public long getBytes() {
    return bytes;
  }
}
