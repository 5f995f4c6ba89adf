package dev.orrery.ecs;

import dev.orrery.ecs.internal.values.EntityRange;
import dev.orrery.ecs.internal.values.Names;
import dev.orrery.ecs.internal.writes.Families;
import dev.orrery.ecs.internal.writes.SpawnTemplate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The key and components of an entity that is still to be spawned. It may spawn many times, and is
 * faster from the second on. A map or list that it was given must not change meanwhile.
 */
public final class Blueprint {
  private final SpawnTemplate template;
  private final Families families;
  private @Nullable String key;

  Blueprint(SpawnTemplate template, Families families) {
    this.template = template;
    this.families = families;
  }

  /** Gives the entity a name that is unique among the living and never changes. */
  public Blueprint key(@Nullable String key) {
    if (key != null) {
      Names.checkKey(key);
    }
    this.key = key;
    return this;
  }

  /** Adds a typed component. */
  public Blueprint set(Object component) {
    template.set(component);
    return this;
  }

  /** Adds a named component, as {@link World#set(Entity, String, Object)} does. */
  public Blueprint set(String name, @Nullable Object value) {
    template.set(name, value);
    return this;
  }

  /** Spawns the entity. In a system or an open query this is a command. */
  public Entity spawn() {
    return new Entity(template.spawn(1, key));
  }

  /** Spawns this many equal entities, much faster than one by one. */
  public List<Entity> spawn(int count) {
    if (count < 0 || (key != null && count != 1)) {
      throw WorldException.invalid(
          "Cannot spawn %d entities: the count must be 0 or more, and 1 with a key."
              .formatted(count));
    }
    return new EntityRange(template.spawn(count, key), count);
  }

  /**
   * Makes room for this many more entities with these components, so that spawning them one by one
   * copies no array and leaves none larger than it need be.
   *
   * @throws IllegalStateException in an open query
   */
  public Blueprint reserve(int count) {
    if (count < 0) {
      throw WorldException.invalid(
          "Cannot reserve room for " + count + " entities: give 0 or more.");
    }
    template.reserve(count);
    return this;
  }

  /**
   * Spawns a copy of an entity and its family, as {@link World#copy} does, and sets these
   * components on the new root. One that is set to null is left off.
   */
  public Entity copy(Entity original) {
    return new Entity(families.copy(original.id(), key, template.valuesAndRemovals()));
  }
}
