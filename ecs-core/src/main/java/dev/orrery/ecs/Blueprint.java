package dev.orrery.ecs;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The key and components of an entity that is still to be spawned. It may spawn many times, and is
 * faster from the second on. A map or list that it was given must not change meanwhile.
 */
public final class Blueprint {
  private final Engine engine;
  private final List<Object> typed = new ArrayList<>();
  private final Map<String, @Nullable Object> named = new LinkedHashMap<>();
  private @Nullable String key;

  /** The checked values of the last spawn, which hold while the schema is as it was then. */
  private @Nullable List<Write> staged;

  private long stagedAt;

  /** Where those have been spawned before; null if they have not, or a module guards any. */
  private @Nullable Table home;

  Blueprint(Engine engine) {
    this.engine = engine;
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
    typed.add(component);
    staged = null;
    return this;
  }

  /** Adds a named component, as {@link World#set(Entity, String, Object)} does. */
  public Blueprint set(String name, @Nullable Object value) {
    named.put(name, value);
    staged = null;
    return this;
  }

  /** Spawns the entity. In a system or an open query this is a command. */
  public Entity spawn() {
    List<Write> writes = writes();
    boolean plain = key == null && !engine.commands.isDeferring();
    if (plain && home != null && home.listed) {
      engine.writer.checkRoom(1);
      long id = engine.storage.takeIds(1);
      engine.storage.insert(home, id, 1, writes);
      return new Entity(id);
    }
    long id = engine.writer.spawn(1, key, writes);
    if (plain && !Writer.isHooked(writes)) {
      home = engine.storage.tables.home(writes);
    }
    return new Entity(id);
  }

  /** Spawns this many equal entities, much faster than one by one. */
  public List<Entity> spawn(int count) {
    if (count < 0 || (key != null && count != 1)) {
      throw WorldException.invalid(
          "Cannot spawn %d entities: the count must be 0 or more, and 1 with a key."
              .formatted(count));
    }
    List<Write> writes = writes();
    if (count == 0) {
      engine.schema.commit(writes);
      return List.of();
    }
    long first = engine.writer.spawn(count, key, writes);
    return new EntityRun(first, count);
  }

  /**
   * Makes room for this many more entities with these components, so that spawning them one by one
   * copies no array and leaves none larger than it need be.
   *
   * @throws IllegalStateException in an open query
   */
  public Blueprint reserve(int count) {
    engine.guard.checkWritable("reserve room");
    if (engine.commands.hasOpenQuery()) {
      throw new IllegalStateException("Cannot reserve room while a query is open. Do it before.");
    }
    if (count < 0) {
      throw WorldException.invalid(
          "Cannot reserve room for " + count + " entities: give 0 or more.");
    }
    engine.writer.checkRoom(count);
    List<Write> writes = writes();
    engine.schema.commit(writes);
    engine.storage.reserve(engine.storage.tables.home(writes), engine.storage.nextId(), count);
    return this;
  }

  /**
   * Spawns a copy of an entity and its family, as {@link World#copy} does, and sets these
   * components on the new root. One that is set to null is left off.
   */
  public Entity copy(Entity original) {
    return new Entity(engine.families.copy(original.id(), key, writesAndRemovals()));
  }

  private List<Write> writes() {
    boolean alone = engine.guard.writersLane() == null;
    if (alone && staged != null && stagedAt == engine.schema.revision()) {
      return staged;
    }
    home = null;
    List<Write> writes = writesAndRemovals();
    writes.removeIf(Write::isRemoval);
    // An entity may be given by its key, which may come to stand for another.
    boolean lasting =
        writes.stream()
            .noneMatch(write -> write.definition.index < 0 || write.type.holdsEntities());
    staged = lasting ? writes : null;
    stagedAt = engine.schema.revision();
    return writes;
  }

  private List<Write> writesAndRemovals() {
    engine.guard.checkCommands();
    return engine.stage(typed, engine.stage(named, definition -> null));
  }
}
