package dev.orrery.ecs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A world's data, apart from any world. Nobody changes its lists or arrays once it is made.
 * Strings, lists and json values are immutable, so it shares those with the worlds.
 *
 * @param switchedOff the names of the systems that were not enabled
 * @param components by index; null where one was deleted, as the next new one takes that place
 * @param tables in the order of iteration, with the empty ones, which keep their place in it
 * @param values for each of the resources, arrays of one row
 */
@SuppressWarnings("ArrayRecordComponent") // Images are never compared.
record Image(
    Clock clock,
    boolean strict,
    Map<String, Integer> modules,
    List<String> switchedOff,
    List<@Nullable Entry> components,
    List<Block> tables,
    List<Key> keys,
    List<Order> orders,
    List<@Nullable Entry> resources,
    List<Object[]> values) {

  /** The time, and the counters that go on from it. */
  record Clock(long tick, double dt, long nextId, long skipped, int pruneAt) {}

  /** A definition; {@code bound} if Java code used it through a class. */
  record Entry(String name, Type type, boolean declared, boolean bound) {}

  /** The rows of one table: for each index of a component, in rising order, its arrays. */
  record Block(long[] ids, int[] components, Object[][] columns) {}

  record Key(long id, String key) {}

  /** The holders of a reference that keeps order: those of one target after those of another. */
  record Order(String component, String field, long[] holders) {}

  static Image of(World world, Engine engine, Map<String, Integer> modules) {
    engine.guard.checkIdle("take a snapshot");
    if (!engine.observers.haveHeardAll()) {
      throw new IllegalStateException(
          "Cannot take a snapshot: observers have yet to hear of some changes, and in a restored"
              + " world they never would. Call flush() first.");
    }
    Storage storage = engine.storage;
    Resources resources = world.getResources();
    List<@Nullable Entry> resourceEntries = entries(resources.schema);
    return new Image(
        new Clock(
            engine.tick,
            world.getDt(),
            storage.nextId(),
            engine.commands.skipped,
            storage.tables.pruneAt),
        engine.schema.strict,
        modules,
        world.getSystems().stream()
            .filter(system -> !system.isEnabled())
            .map(ScheduledSystem::getName)
            .toList(),
        entries(engine.schema),
        storage.tables.all.stream().map(Image::copy).toList(),
        storage.keys.all().stream().map(key -> new Key(storage.keys.idOf(key), key)).toList(),
        engine.families.references.stream()
            .filter(reference -> reference.has(Reference.Option.KEEPS_ORDER))
            .map(Image::copy)
            .toList(),
        resourceEntries,
        resourceEntries.stream().map(entry -> copy(entry, resources)).toList());
  }

  private static List<@Nullable Entry> entries(Schema schema) {
    List<@Nullable Entry> entries = new ArrayList<>();
    for (Definition definition : schema.definitions()) {
      while (entries.size() < definition.index) {
        entries.add(null);
      }
      entries.add(
          new Entry(definition.name, definition.type, definition.declared, definition.isBound()));
    }
    return entries;
  }

  private static Block copy(Table table) {
    int[] components = new int[table.columns.length];
    Object[][] columns = new Object[components.length][];
    for (int i = 0; i < components.length; i++) {
      Column column = table.columns[i];
      if (table.size > 0 && column.type.isOpaque()) {
        throw opaque("the component '" + column.definition.name + "' of entity " + table.ids[0]);
      }
      components[i] = column.definition.index;
      columns[i] = new Object[column.arrays.length];
      Arrays.setAll(
          columns[i],
          leaf -> column.type.leaves[leaf].width.copyOf(column.arrays[leaf], 0, table.size));
    }
    return new Block(Arrays.copyOf(table.ids, table.size), components, columns);
  }

  private static Order copy(Reference reference) {
    LongList holders = new LongList();
    for (Entity target : reference.targets()) {
      for (long holder : reference.holderIds(target.id())) {
        holders.add(holder);
      }
    }
    return new Order(reference.definition.folded, Names.fold(reference.field), holders.toArray());
  }

  private static Object[] copy(@Nullable Entry resource, Resources resources) {
    if (resource == null) {
      return new Object[0];
    }
    if (resource.type.isOpaque()) {
      throw opaque("the resource '" + resource.name + "'");
    }
    return resources.row(resource.name);
  }

  private static WorldException opaque(String what) {
    return WorldException.conflict(
        "Cannot take a snapshot: %s holds a Java object that has no form as data. Remove it, or use a record of plain fields."
            .formatted(what));
  }
}
