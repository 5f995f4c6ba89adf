package dev.orrery.ecs;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Fills a newly built world from an image. It writes tables and indexes directly, past the writer
 * and the watchers, which is why nothing hears of it. The image may have been forged, so all that
 * the engine relies on is checked; a world that fails is never handed out.
 */
final class Restorer {
  private final World world;
  private final Engine engine;
  private final Storage storage;
  private final Image image;

  /** If so, whatever the modules have set up was once in the saved world too. */
  private final boolean sameModules;

  Restorer(World world, Engine engine, Image image, boolean sameModules) {
    this.world = world;
    this.engine = engine;
    this.storage = engine.storage;
    this.image = image;
    this.sameModules = sameModules;
  }

  static void checkModules(Image image, Map<String, WorldModule> modules) {
    image.modules().forEach((name, version) -> checkModule(name, version, modules.get(name)));
  }

  private static void checkModule(String name, int version, @Nullable WorldModule module) {
    if (module == null) {
      throw WorldException.conflict(
          "Cannot restore the snapshot: it needs the module %s. Install that."
              .formatted(Names.quote(name)));
    }
    if (module.getVersion() < version) {
      throw WorldException.conflict(
          "Cannot restore the snapshot: it needs version %d of the module '%s', and this is %d. Upgrade it."
              .formatted(version, name, module.getVersion()));
    }
  }

  void restore() {
    List<@Nullable Definition> components = define(engine.schema, image.components());
    List<@Nullable Definition> resources = define(world.getResources().schema, image.resources());
    try {
      restoreClock(image.clock());
      restoreEntities(components);
      restoreResources(resources);
      engine.guard.noWrites = "a check only reads.";
      engine.restoreChecks.forEach(Runnable::run);
      engine.guard.noWrites = null;
    } catch (WorldException refusal) {
      String message = "Cannot restore the snapshot. " + refusal.getMessage();
      throw new WorldException(refusal.getKind(), message).within(refusal.getPath());
    }
    restoreSwitches();
  }

  private void restoreEntities(List<@Nullable Definition> components) {
    long entities = image.tables().stream().mapToLong(block -> block.ids().length).sum();
    engine.writer.checkRoom(entities);
    storage.locations.reserveBelow(storage.nextId(), (int) entities);
    image.tables().forEach(block -> restoreTable(block, components));
    image.keys().forEach(this::restoreKey);
    List<Image.Order> orders = new ArrayList<>(image.orders());
    engine.families.references.forEach(reference -> index(reference, takeOrder(reference, orders)));
    engine.schema.definitions().forEach(this::indexUnique);
  }

  private void restoreSwitches() {
    Set<String> switchedOff = Set.copyOf(image.switchedOff());
    for (ScheduledSystem system : world.getSystems()) {
      if (sameModules || switchedOff.contains(system.getName())) {
        system.setEnabled(!switchedOff.contains(system.getName()));
      }
    }
  }

  private void restoreClock(Image.Clock clock) {
    engine.tick = clock.tick();
    engine.commands.skipped = clock.skipped();
    storage.resumeAt(clock.nextId());
    storage.tables.pruneAt = clock.pruneAt();
  }

  /** Gives each saved definition its old index, and puts those that are new after them. */
  private List<@Nullable Definition> define(Schema schema, List<Image.@Nullable Entry> entries) {
    List<@Nullable Definition> definitions = new ArrayList<>();
    for (Image.Entry entry : entries) {
      definitions.add(entry == null ? null : define(schema, entry));
    }
    Set<String> saved =
        entries.stream()
            .map(entry -> entry == null ? "" : Names.fold(entry.name()))
            .collect(Collectors.toSet());
    for (Definition installed : schema.definitions()) {
      boolean deleted = sameModules && !installed.isBound();
      if (!saved.contains(installed.folded) && !deleted) {
        definitions.add(installed);
      }
    }
    schema.restore(definitions);
    return definitions;
  }

  private Definition define(Schema schema, Image.Entry entry) {
    Definition definition = schema.find(entry.name());
    if (definition == null) {
      definition =
          entry.name().startsWith("_")
              ? new Definition(entry.name(), entry.type())
              : schema.draft(entry.name(), entry.type());
    } else if (!definition.isBound()) {
      definition.type = merge(entry.type(), definition.type);
    }
    Migration.check(schema.what, entry.name(), entry.type(), definition.type);
    definition.declared |= entry.declared();
    definition.boundBefore = entry.bound();
    return definition;
  }

  /** What a module sets up by name may since have gained fields, in the world or in the module. */
  private Type merge(Type saved, Type installed) {
    if (saved.extendsType(installed)) {
      return saved;
    }
    boolean structs = saved.kind == Type.Kind.STRUCT && installed.kind == Type.Kind.STRUCT;
    if (structs && saved.widen(installed).extendsType(installed)) {
      return saved.widen(installed);
    }
    return sameModules ? saved : installed;
  }

  private void restoreTable(Image.Block block, List<@Nullable Definition> components) {
    List<Write> signature = new ArrayList<>();
    for (int index : block.components()) {
      Definition definition = requireNonNull(components.get(index));
      signature.add(Write.plain(definition, definition.type, Values.zero(definition.type)));
    }
    int tablesBefore = storage.tables.all.size();
    Table table = storage.tables.home(signature);
    require(storage.tables.all.size() > tablesBefore, "two tables have the same components");
    long[] ids = block.ids();
    table.reserve(ids.length);
    for (int i = 0; i < table.columns.length; i++) {
      Column column = table.columns[i];
      Migration.carry(
          engine.coercion,
          requireNonNull(image.components().get(block.components()[i])).type(),
          block.columns()[i],
          ids.length,
          column.definition,
          column.arrays,
          column.definition.defaultValue);
    }
    for (long id : ids) {
      require(id > 0 && id < storage.nextId(), "an entity has an id that was never given");
      require(!storage.contains(id), "two entities have the same id");
      table.ids[table.size] = id;
      storage.locations.add(id, table, table.size++);
    }
  }

  private void restoreKey(Image.Key key) {
    require(storage.contains(key.id()), "a key belongs to no entity");
    require(
        storage.keys.idOf(key.key()) == 0 && storage.keys.keyOf(key.id()) == null,
        "keys and entities do not pair off");
    storage.keys.put(key.id(), key.key());
  }

  private static long[] takeOrder(Reference reference, List<Image.Order> orders) {
    for (int i = 0; reference.has(Reference.Option.KEEPS_ORDER) && i < orders.size(); i++) {
      Image.Order order = orders.get(i);
      if (order.component().equals(reference.definition.folded)
          && order.field().equals(Names.fold(reference.field))) {
        return orders.remove(i).holders();
      }
    }
    return EntityList.NO_IDS;
  }

  /** Holders that the order leaves out, as when the module kept none before, follow in id order. */
  private void index(Reference reference, long[] order) {
    LongMap placed = new LongMap();
    for (long holder : order) {
      require(
          reference.targetOf(holder) != 0 && !placed.contains(holder),
          "an order of holders is not that of their references");
      placed.put(holder, 0);
      link(reference, holder);
    }
    for (long holder : holdersOf(reference.definition)) {
      if (!placed.contains(holder)) {
        link(reference, holder);
      }
    }
  }

  private void link(Reference reference, long holder) {
    long target = reference.targetOf(holder);
    if (reference.has(Reference.Option.DIES_WITH_TARGET) && !storage.contains(target)) {
      throw WorldException.conflict(
          "The %s of entity %d must refer to a living entity. Use another snapshot."
              .formatted(reference.definition.name, holder));
    }
    reference.retarget(holder, 0, target);
  }

  private void indexUnique(Definition definition) {
    Hooks hooks = definition.hooks;
    if (hooks == null || hooks.unique == null) {
      return;
    }
    Place place = Place.of(definition.name);
    for (long id : holdersOf(definition)) {
      Object[] arrays = requireNonNull(engine.column(id, definition)).arrays;
      int row = Locations.row(storage.locations.get(id));
      Schema.checkReadable(hooks.binding, arrays, row, place);
      Object value = Binder.present(definition.name, hooks.binding.codec().read(arrays, row));
      hooks.unique.check(id, value);
      hooks.unique.replace(id, null, value);
    }
  }

  private long[] holdersOf(Definition definition) {
    LongList holders = new LongList();
    for (Table table : storage.tables.all) {
      int rows = table.column(definition) == null ? 0 : table.size;
      for (int row = 0; row < rows; row++) {
        holders.add(table.ids[row]);
      }
    }
    holders.keepLeast(holders.size());
    return holders.toArray();
  }

  /** The value that a module has set supplies the fields that are new. */
  private void restoreResources(List<@Nullable Definition> definitions) {
    Resources resources = world.getResources();
    for (int i = 0; i < image.resources().size(); i++) {
      Definition definition = definitions.get(i);
      if (definition != null) {
        Type type = requireNonNull(image.resources().get(i)).type();
        Object base = type.equals(definition.type) ? null : resources.get(definition.name);
        Write write = Write.plain(definition, definition.type, Values.zero(definition.type));
        Migration.carry(
            engine.coercion, type, image.values().get(i), 1, definition, write.row(), base);
        resources.put(write);
      }
    }
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw WorldException.invalid("It is malformed: " + otherwise + ". Use another.");
    }
  }
}
