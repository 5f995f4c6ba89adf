package dev.orrery.ecs;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A typed handle of one component in one world. Make it once, and keep it. */
public final class Store<T> {
  final Binding binding;
  final String folded;
  private final Engine engine;
  private final Class<T> javaClass;
  private final Codec codec;
  private final Supplier<Definition> declaration;
  private final boolean owner;
  private Definition definition;
  private boolean undone;

  Store(Engine engine, Class<T> javaClass, Supplier<Definition> declaration, boolean owner) {
    this.engine = engine;
    this.javaClass = javaClass;
    this.declaration = declaration;
    this.owner = owner;
    this.definition = declare();
    this.folded = definition.folded;
    this.binding = Binding.of(javaClass);
    this.codec = binding.codec();
  }

  /** The component's name. */
  public String getName() {
    return definition.name;
  }

  /** Whether the entity is alive and has the component. */
  public boolean contains(Entity entity) {
    engine.guard.checkThread();
    return engine.column(entity.id(), definition()) != null;
  }

  /**
   * The entity's value.
   *
   * @throws WorldException if the entity is dead or has none
   */
  public T get(Entity entity) {
    T value = getOrNull(entity);
    if (value == null) {
      throw Engine.missing(getName(), entity);
    }
    return value;
  }

  /**
   * The entity's value, or null if it has none.
   *
   * @throws WorldException if the entity is dead
   */
  @SuppressWarnings("unchecked") // The codec was made for T.
  public @Nullable T getOrNull(Entity entity) {
    engine.guard.checkRead(folded, definition.name);
    long location = engine.locate(entity, definition.name);
    Column column = engine.storage.tables.at(location).column(definition());
    return column == null ? null : (T) codec.read(column.arrays, Locations.row(location));
  }

  /** Adds or replaces the entity's value. In a system or an open query, adding is a command. */
  public void set(Entity entity, T value) {
    Lane split = engine.guard.postponing();
    if (split != null) {
      split.postpone(() -> set(entity, value));
      return;
    }
    long location = engine.storage.locations.get(entity.id());
    Column column =
        location == Locations.NOWHERE
            ? null
            : engine.storage.tables.at(location).column(writable());
    if (column == null || column.diverted || engine.commands.hasPending(entity.id())) {
      engine.writer.write(entity.id(), List.of(stage(value)));
    } else {
      column.beforeWrite(Locations.row(location));
      codec.write(column.arrays, Locations.row(location), present(value));
    }
  }

  /** Removes the component, if it is there. In a system or an open query this is a command. */
  public void remove(Entity entity) {
    Lane split = engine.guard.postponing();
    if (split != null) {
      split.postpone(() -> remove(entity));
      return;
    }
    engine.writer.write(entity.id(), List.of(Write.removal(writable())));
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
