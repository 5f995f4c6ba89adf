package dev.orrery.ecs;

import dev.orrery.ecs.internal.Internal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The components that a world knows, by name. */
public final class Components {
  private final Engine engine;

  Components(Engine engine) {
    this.engine = engine;
  }

  /** All names, as first spelled, with their types. */
  public Map<String, Type> getTypes() {
    engine.guard.checkThread();
    return engine.schema.types();
  }

  /** The type of a component, or null if the world has not seen it. */
  public @Nullable Type typeOf(String name) {
    engine.guard.checkThread();
    Definition definition = engine.schema.find(name);
    return definition == null ? null : definition.type;
  }

  /**
   * Fast access to the fields of a component.
   *
   * @throws WorldException if the world has not seen it
   * @hidden
   */
  @Internal
  public Accessor accessor(String name) {
    engine.guard.checkThread();
    return new Accessor(engine, engine.schema.require(name, WorldException.Kind.NOT_FOUND));
  }

  /**
   * The plain form that {@link World#set(Entity, String, Object)} would store for this value, if
   * the component of this name had this type. Nothing changes.
   *
   * @hidden
   */
  @Internal
  public @Nullable Object coerce(String name, Type type, @Nullable Object value) {
    engine.guard.checkThread();
    return engine.coercion.coerce(type, value, null, Place.of(name));
  }

  /**
   * A number that changes whenever a component comes, goes or gains a field.
   *
   * @hidden
   */
  @Internal
  public long getVersion() {
    engine.guard.checkThread();
    return engine.schema.version;
  }

  /**
   * Fixes a component's type. Declaring a struct again may add fields, which its holders read as
   * zero; any other change is a conflict.
   */
  public void declare(String name, Type type) {
    engine.guard.checkWritable("declare a component");
    engine.schema.declare(name, type);
  }

  /** Forgets a component that no entity holds and no Java code uses. */
  public void delete(String name) {
    engine.guard.checkWritable("delete a component");
    if (engine.commands.isBusy()) {
      throw new IllegalStateException(
          "Cannot delete a component inside a system, query or command. Do it between ticks.");
    }
    Definition definition = engine.schema.require(name, WorldException.Kind.NOT_FOUND);
    for (Table table : engine.storage.tables.all) {
      if (table.size > 0 && table.column(definition) != null) {
        throw WorldException.conflict(
            "Cannot delete the component '%s': entity %d has it. Remove it from all entities first."
                .formatted(definition.name, table.ids[0]));
      }
    }
    engine.allOrNothing(
        () -> {
          engine.storage.tables.dropEmpty(table -> table.column(definition) != null);
          engine.schema.delete(definition);
        });
  }
}
