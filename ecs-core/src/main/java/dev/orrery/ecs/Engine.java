package dev.orrery.ecs;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The parts of one world, and the few operations that several of them share. */
final class Engine {
  final Guard guard = new Guard();
  final Storage storage = new Storage();
  final Commands commands = new Commands(guard, storage);
  final Coercion coercion = new Coercion(storage);
  final Worklist worklist = new Worklist(storage);
  final Inheritance inheritance = new Inheritance(this);
  final Outbox outbox = new Outbox(storage.undo);
  final List<Runnable> restoreChecks = new ArrayList<>();
  final Crew crew;
  final Schema schema;
  final Writer writer;
  final Families families;
  final Observers observers;
  final Moulds moulds = new Moulds(this);

  /** Finished ticks, and the one under way. */
  long tick;

  /** The innermost chunk whose callback is running. */
  @Nullable Chunk chunk;

  private final IdentityHashMap<Class<?>, Store<?>> stores = new IdentityHashMap<>();

  /** The first id of the caller's all-or-nothing write, in which a spawn may take several steps. */
  private long firstSpawning = Long.MAX_VALUE;

  Engine(World.Builder settings) {
    crew = new Crew(settings.threads, settings.eager);
    schema = new Schema("component", settings, storage.undo, storage.tables::retype);
    writer = new Writer(this, storage, commands, settings.maxEntities);
    families = new Families(this, storage, commands);
    observers = new Observers(this);
  }

  /** The class of a component value. An enum constant with a body has a class of its own. */
  static Class<?> classOf(Object value) {
    return value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
  }

  @SuppressWarnings("unchecked") // Each store is filed under its own class.
  <T> Store<T> store(Class<T> javaClass) {
    guard.checkThread();
    Store<?> store = stores.get(javaClass);
    if (store == null) {
      store = Store.of(this, javaClass, () -> schema.bind(javaClass), false);
      stores.put(javaClass, store);
      storage.undo.push(() -> stores.remove(javaClass));
    }
    return (Store<T>) store;
  }

  /** The column that holds a component of an entity; null if it is dead or has none. */
  @Nullable Column column(long id, Definition definition) {
    long location = storage.locations.get(id);
    return location == Locations.NOWHERE ? null : storage.tables.at(location).column(definition);
  }

  /** A component in its plain form; null if the entity is dead or has none. */
  @Nullable Object read(long id, Definition definition) {
    Column column = column(id, definition);
    int row = Locations.row(storage.locations.get(id));
    return column == null ? null : Values.read(column.type, column.arrays, row);
  }

  /** Checks typed values, and adds them to the writes. */
  List<Write> stage(List<Object> values, List<Write> writes) {
    for (Object value : values) {
      addOnce(writes, store(classOf(Binder.present("a component", value))).stage(value));
    }
    return writes;
  }

  /** Checks named values, of which null is a removal. {@code current} gives what to merge with. */
  List<Write> stage(
      Map<String, ? extends @Nullable Object> values,
      Function<Definition, @Nullable Object> current) {
    List<Write> writes = new ArrayList<>(values.size());
    for (Map.Entry<String, ? extends @Nullable Object> entry : values.entrySet()) {
      guard.checkWrite(Names.fold(entry.getKey()), entry.getKey());
      Definition known = schema.find(entry.getKey());
      if (known != null) {
        checkNotReadOnly(known);
      }
      if (entry.getValue() != null) {
        addOnce(writes, schema.stage(entry.getKey(), entry.getValue(), current, coercion));
      } else if (known != null) {
        addOnce(writes, Write.removal(known));
      } else {
        schema.checkInferable(entry.getKey());
      }
    }
    return writes;
  }

  private static void addOnce(List<Write> writes, Write write) {
    for (Write earlier : writes) {
      if (earlier.definition.folded.equals(write.definition.folded)) {
        throw Place.of(write.definition.name)
            .refuse("it is given twice, and names ignore letter case. Keep one.");
      }
    }
    writes.add(write);
  }

  /** The location of an entity that must be alive to read this of it. */
  long locate(Entity entity, String what) {
    guard.checkThread();
    long location = storage.locations.get(entity.id());
    if (location == Locations.NOWHERE) {
      throw dead("read " + what + " of", entity.id());
    }
    return location;
  }

  WorldException dead(String operation, long id) {
    String reason;
    if (commands.hasPending(id)) {
      reason = "it is not there until the running system or query ends.";
    } else if (id > 0 && id < storage.nextId()) {
      reason = "it was despawned. Check world.contains(entity) first.";
    } else {
      reason = "this world never spawned it.";
    }
    return new WorldException(
        WorldException.Kind.NOT_FOUND, "Cannot " + operation + " entity " + id + ": " + reason);
  }

  static WorldException missing(String name, Entity entity) {
    return new WorldException(
        WorldException.Kind.NOT_FOUND,
        "Cannot read %s of %s: it has none. Use getOrNull, or check contains first."
            .formatted(name, entity));
  }

  static void checkNotReadOnly(Definition definition) {
    if (definition.readOnly) {
      throw Place.of(definition.name)
          .refuse("it is read-only, as the world keeps it up to date. Change what it follows.");
    }
  }

  /** Runs the work now, or as a command behind those of this entity. */
  void defer(long id, Runnable work) {
    Lane split = guard.postponing();
    if (split != null) {
      split.postpone(() -> defer(id, work));
      return;
    }
    guard.checkCommands();
    if (commands.isDeferring()) {
      writer.workLater(id, () -> allOrNothing(work));
    } else {
      allOrNothing(work);
    }
  }

  boolean isBeingSpawned(long id) {
    return id >= firstSpawning;
  }

  <T extends @Nullable Object> T atomically(Supplier<T> work) {
    long outer = firstSpawning;
    firstSpawning = Math.min(outer, storage.nextId());
    try {
      return attempt(true, work);
    } finally {
      firstSpawning = outer;
    }
  }

  void allOrNothing(Runnable work) {
    this.<@Nullable Void>attempt(
        true,
        () -> {
          work.run();
          return null;
        });
  }

  <T extends @Nullable Object> T reading(Supplier<T> work) {
    guard.checkAlone("begin a read");
    return attempt(
        false,
        () -> {
          String reason = guard.noWrites;
          boolean traceless = guard.traceless;
          guard.noWrites = "this is a read.";
          guard.traceless = true;
          try {
            return work.get();
          } finally {
            guard.noWrites = reason;
            guard.traceless = traceless;
          }
        });
  }

  private <T extends @Nullable Object> T attempt(boolean keep, Supplier<T> work) {
    guard.enter();
    try {
      return storage.undo.attempt(storage.nextId(), keep, work);
    } finally {
      guard.leave();
    }
  }
}
