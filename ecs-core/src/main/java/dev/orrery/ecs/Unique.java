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

  Unique(Engine engine, Definition definition) {
    this.engine = engine;
    this.definition = definition;
  }

  /** The entity that holds this value, or will once its pending spawn applies; otherwise null. */
  public @Nullable Entity find(T value) {
    engine.guard.checkThread();
    Entity holder = holders.get(value);
    return holder != null ? holder : expected.get(value);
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
    }
    expected.putIfAbsent(value, new Entity(id));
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
