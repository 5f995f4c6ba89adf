package dev.orrery.service;

import dev.orrery.ecs.Entity;
import dev.orrery.spec.internal.commands.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Collects the writes of a function passed to {@link WorldHandle#readThenWrite}. They are applied
 * in order and atomically when the function returns. Each method has the same meaning as the {@link
 * WorldHandle} method of the same name.
 */
public final class Writes {
  private final Commands commands;
  private final List<Command> collected = new ArrayList<>();
  private boolean closed;

  Writes(Commands commands) {
    this.commands = commands;
  }

  /** Spawns an entity with these records as its components. */
  public void spawn(Object... components) {
    add(commands.spawn(null, components));
  }

  /** Spawns an entity with a key, by which it can be found afterwards. */
  public void spawnWithKey(String key, Object... components) {
    add(commands.spawn(key, components));
  }

  /** Sets these records as components. */
  public void set(Entity entity, Object... components) {
    add(commands.set(entity, components));
  }

  /** Merges values into the named components, field by field. */
  public void patch(Entity entity, Map<String, ? extends @Nullable Object> components) {
    add(commands.patch(entity, components));
  }

  /** Removes a component, if it is there. */
  public void remove(Entity entity, Class<?> type) {
    add(commands.remove(entity, type));
  }

  /** Despawns a living entity and its descendants. */
  public void despawn(Entity entity) {
    add(commands.despawn(entity));
  }

  /** Sets a resource. */
  public void setResource(String resource, Object value) {
    add(commands.setResource(resource, value));
  }

  private void add(Command command) {
    if (closed) {
      throw new IllegalStateException(
          "Cannot write after readThenWrite has ended. Use the WorldHandle.");
    }
    collected.add(command);
  }

  /** Stops collecting, and returns all writes as one command, or null if there are none. */
  @Nullable Command close() {
    closed = true;
    return collected.isEmpty() ? null : new Command.Sequence(collected);
  }
}
