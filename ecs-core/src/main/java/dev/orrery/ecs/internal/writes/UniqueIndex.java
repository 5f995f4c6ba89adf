package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.UndoLog;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lets at most one entity hold each value of a component, and finds that entity. */
public final class UniqueIndex {
  private final UndoLog undo;
  private final PendingCommands pending;
  private final Definition definition;
  private final Map<Object, Entity> holders = new HashMap<>();

  // The spawns that wait, in both directions.
  private final Map<Object, Entity> expected = new HashMap<>();
  private final Map<Entity, @Nullable Object> awaited = new HashMap<>();

  public UniqueIndex(UndoLog undo, PendingCommands pending, Definition definition) {
    this.undo = undo;
    this.pending = pending;
    this.definition = definition;
  }

  /** The entity that holds this value once the waiting spawns and despawns apply, or null. */
  public @Nullable Entity find(Object value) {
    Entity holder = unlessDoomed(holders.get(value));
    return holder != null ? holder : unlessDoomed(expected.get(value));
  }

  public @Nullable Object awaitedBy(Entity entity) {
    return awaited.get(entity);
  }

  private @Nullable Entity unlessDoomed(@Nullable Entity entity) {
    return entity == null || pending.isDoomed(entity.id()) ? null : entity;
  }

  public void check(long id, Object value) {
    Entity holder = holders.get(value);
    if (holder != null && holder.id() != id) {
      throw WorldException.conflict(
          "Cannot set %s: %s has the same value, which must be unique. Use that entity."
              .formatted(definition.name, holder));
    }
  }

  /** Notes the value of a spawn that waits, so that a lookup finds it. */
  void expect(long id, @Nullable Object value) {
    if (expected.isEmpty()) {
      pending.onClear(expected::clear);
      pending.onClear(awaited::clear);
    }
    Entity entity = new Entity(id);
    awaited.put(entity, value);
    if (unlessDoomed(expected.get(value)) == null) {
      expected.put(value, entity);
    }
  }

  public void replace(long id, @Nullable Object old, @Nullable Object value) {
    if (old != null) {
      holders.remove(old);
    }
    if (value != null) {
      holders.put(value, new Entity(id));
    }
    undo.push(() -> replace(id, value, old));
  }
}
