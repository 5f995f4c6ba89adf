package dev.orrery.ecs;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A typed handle of one component in one world. Make it once, and keep it. */
public abstract class Store<T> {
  final Binding binding;
  final String folded;
  private final Engine engine;
  private final Class<T> javaClass;
  final Codec codec;
  private final Supplier<Definition> declaration;
  private final boolean owner;
  private Definition definition;
  private boolean undone;

  /** One for each leaf of the binding. */
  private Strand[] strands = {};

  /** What a generated subclass hands on. */
  record Origin<T>(
      Engine engine, Class<T> javaClass, Supplier<Definition> declaration, boolean owner) {}

  @SuppressWarnings("unchecked") // It is made for T.
  static <T> Store<T> of(
      Engine engine, Class<T> javaClass, Supplier<Definition> declaration, boolean owner) {
    try {
      return (Store<T>)
          Binding.of(javaClass)
              .store()
              .newInstance(new Origin<>(engine, javaClass, declaration, owner));
    } catch (InvocationTargetException refusal) {
      throw Split.rethrow(requireNonNull(refusal.getCause()));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot make a handle of " + javaClass, e);
    }
  }

  Store(Origin<T> origin) {
    this.engine = origin.engine;
    this.javaClass = origin.javaClass;
    this.declaration = origin.declaration;
    this.owner = origin.owner;

    this.definition = declare();
    this.folded = definition.folded;
    this.binding = Binding.of(javaClass);
    this.codec = binding.codec();
  }

  /** The component's name. */
  public final String getName() {
    return definition.name;
  }

  /** Whether the entity is alive and has the component. */
  public final boolean contains(Entity entity) {
    engine.guard.checkThread();
    return engine.column(entity.id(), definition()) != null;
  }

  /**
   * The entity's value.
   *
   * @throws WorldException if the entity is dead or has none
   */
  public abstract T get(Entity entity);

  /**
   * The entity's value, or null if it has none.
   *
   * @throws WorldException if the entity is dead
   */
  public abstract @Nullable T getOrNull(Entity entity);

  /** The location of an entity that must be alive. */
  final long locate(long id) {
    engine.guard.checkRead(folded, definition.name);
    long location = engine.storage.locations.get(id);
    if (location == Locations.NOWHERE) {
      throw engine.dead("read " + definition.name + " of", id);
    }
    return location;
  }

  final Strand[] strands() {
    definition();
    return strands;
  }

  /** Whether the entity at a location has a component that has no strands, as a tag has none. */
  final boolean isTagged(long location) {
    return engine.storage.tables.at(location).column(definition) != null;
  }

  /** A component that is a bare reference to no entity reads as null too. */
  final Object required(@Nullable Object value, long id) {
    if (value == null) {
      throw Engine.missing(getName(), new Entity(id));
    }
    return value;
  }

  /** Adds or replaces the entity's value. In a system or an open query, adding is a command. */
  public final void set(Entity entity, T value) {
    long id = entity.id();
    Lane split = engine.guard.postponing();
    if (split != null) {
      split.postpone(() -> set(new Entity(id), value));
      return;
    }
    long location = engine.storage.locations.get(id);
    if (location == Locations.NOWHERE || !setAt(id, location, value)) {
      engine.writer.write(id, List.of(stage(value)));
    }
  }

  /** Makes the write if it needs no command, hook or new table. */
  private boolean setAt(long id, long location, T value) {
    Definition target = writable();
    Table table = engine.storage.tables.at(location);
    int row = Locations.row(location);
    Column column = table.column(target);
    if (column != null) {
      if (column.diverted || engine.commands.hasPending(id)) {
        return false;
      }
      column.beforeWrite(row);
      codec.write(column.arrays, row, present(value));
      return true;
    }
    Exit exit = shortcut(table, target);
    if (exit == null) {
      return false;
    }
    Table to = requireNonNull(exit.to);
    codec.write(requireNonNull(to.column(target)).arrays, to.size, present(value));
    engine.storage.move(id, row, exit);
    return true;
  }

  /** The way that adding or removing takes, with a free row at its end; null unless that is all. */
  private @Nullable Exit shortcut(Table from, Definition target) {
    if (engine.commands.isDeferring() || target.hooks != null) {
      return null;
    }
    Exit exit = engine.storage.tables.knownExit(from, target);
    if (exit != null) {
      requireNonNull(exit.to).reserve(1);
    }
    return exit;
  }

  /** Removes the component, if it is there. In a system or an open query this is a command. */
  public final void remove(Entity entity) {
    long id = entity.id();
    Lane split = engine.guard.postponing();
    if (split != null) {
      split.postpone(() -> remove(new Entity(id)));
      return;
    }
    Definition target = writable();
    long location = engine.storage.locations.get(id);
    if (location == Locations.NOWHERE || !removeAt(id, location, target)) {
      engine.writer.write(id, List.of(Write.removal(target)));
    }
  }

  private boolean removeAt(long id, long location, Definition target) {
    Table table = engine.storage.tables.at(location);
    Exit exit = table.column(target) == null ? null : shortcut(table, target);
    if (exit == null) {
      return false;
    }
    engine.storage.move(id, Locations.row(location), exit);

    return true;
  }

  /** A handle outlives a failed atomic write that declared its component, by declaring it again. */
  Definition definition() {
    if (undone) {
      definition = declare();
    }
    return definition;
  }

  private Definition declare() {
    Lane lane = engine.guard.lane();
    if (lane != null) {
      throw lane.firstUse(javaClass);
    }
    Definition declared = declaration.get();
    strands = new Strand[declared.type.leaves.length];
    Arrays.setAll(strands, leaf -> Strand.of(engine.storage.tables, declared, leaf));
    undone = false;
    engine.storage.undo.push(() -> undone = true);
    return declared;
  }

  void checkReadable() {
    engine.guard.checkRead(folded, definition().name);
  }

  Definition writable() {
    engine.guard.checkWrite(folded, definition.name);
    if (!owner) {
      Engine.checkNotReadOnly(definition());
    }
    return definition();
  }

  Write stage(@Nullable Object value) {
    return Write.typed(writable(), codec, present(value));
  }

  /** Takes the result of an update loop that must not store it in place. */
  void update(Column column, int row, @Nullable Object value) {
    Lane split = engine.guard.postponing();
    if (split != null) {
      Write write = Write.typed(definition, codec, present(value));
      split.postpone(() -> engine.writer.update(column, row, write));
    } else {
      engine.writer.update(column, row, stage(value));
    }
  }

  boolean belongsTo(Engine other) {
    return engine == other;
  }

  @Nullable T decode(Type type, Object[] arrays, int row) {
    if (type.sameLayout(binding.type)) {
      return javaClass.cast(codec.read(arrays, row));
    }
    if (!binding.type.extendsType(type) || !type.widen(binding.type).sameLayout(binding.type)) {
      throw WorldException.conflict(
          "Cannot read %s as %s: its type was %s then. Read it by name."
              .formatted(getName(), javaClass.getSimpleName(), type));
    }
    Object[] widened = Leaves.retype(type, Leaves.save(type, arrays, row), binding.type, 1, 1);
    return javaClass.cast(codec.read(widened, 0));
  }

  private Object present(@Nullable Object value) {
    if (value == null) {
      throw Place.of(getName()).refuse("the value is null. To take a component away, remove it.");
    }
    return value;
  }
}
