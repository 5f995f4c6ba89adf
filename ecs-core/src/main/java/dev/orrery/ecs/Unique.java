package dev.orrery.ecs;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An index that lets at most one entity hold each value of a component, and finds that entity. */
public final class Unique<T> {
  private final Engine engine;
  private final Definition definition;
  private final Map<Object, Entity> holders = new HashMap<>();
  private final Map<Object, Entity> expected = new HashMap<>();
  private final Map<Entity, @Nullable Object> awaited = new HashMap<>();

  Unique(Engine engine, Definition definition) {
    this.engine = engine;
    this.definition = definition;
  }

  /** The entity that holds this value once the waiting spawns and despawns apply, or null. */
  public @Nullable Entity find(T value) {
    engine.guard.checkThread();
    Entity holder = unlessDoomed(holders.get(value));
    return holder != null ? holder : unlessDoomed(expected.get(value));
  }

  /** The value that the entity's waiting spawn will give it; null if there is no such spawn. */
  @SuppressWarnings("unchecked") // Hooks decode with the codec of T.
  public @Nullable T awaitedBy(Entity entity) {
    engine.guard.checkThread();
    return (T) awaited.get(entity);
  }

  private @Nullable Entity unlessDoomed(@Nullable Entity entity) {
    return entity == null || engine.commands.isDoomed(entity.id()) ? null : entity;
  }

  void check(long id, Object value) {
    Entity holder = holders.get(value);
    if (holder != null && holder.id() != id) {
      throw WorldException.conflict(
          "Cannot set %s: %s has the same value, which must be unique. Use that entity."
              .formatted(definition.name, holder));
    }
  }

  void expect(long id, @Nullable Object value, Commands commands) {
    if (expected.isEmpty()) {
      commands.whenTaken(expected::clear);
      commands.whenTaken(awaited::clear);
    }
    Entity entity = new Entity(id);
    awaited.put(entity, value);
    if (unlessDoomed(expected.get(value)) == null) {
      expected.put(value, entity);
    }
  }

  void replace(long id, @Nullable Object old, @Nullable Object value) {
    if (old != null) {
      holders.remove(old);
    }
    if (value != null) {
      holders.put(value, new Entity(id));
    }
    engine.storage.undo.push(() -> replace(id, value, old));
  }
}
