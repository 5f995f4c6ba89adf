package dev.orrery.hierarchy;

import dev.orrery.ecs.Blueprint;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a converter may see and do while it converts a part of one object. */
public final class ConversionContext {
  private final World world;
  private final Authoring object;
  private final ConversionResult result;
  private final ListComponents lists;

  ConversionContext(World world, Authoring object, ConversionResult result, ListComponents lists) {
    this.world = world;
    this.object = object;
    this.result = result;
    this.lists = lists;
  }

  /** The destination. Writes take effect at once, and are undone if the conversion fails. */
  public World getWorld() {
    return world;
  }

  /** The object whose part is being converted. */
  public Authoring getSource() {
    return object;
  }

  /** That object's primary entity. */
  public Entity getEntity() {
    return result.primaryEntity(object);
  }

  /** Sets a typed component on that entity. */
  public void set(Object component) {
    world.set(getEntity(), component);
  }

  /** Spawns a further entity for the object, linked to its primary one. */
  public Entity spawnAdditional(Object... components) {
    Blueprint blueprint = world.blueprint().set(Hierarchy.LINKED_TO, getEntity());
    for (Object component : components) {
      blueprint.set(component);
    }
    Entity additional = blueprint.spawn();
    result.add(object, additional);
    return additional;
  }

  /**
   * A list component to fill, which is declared if it is new. All converters that ask for it get
   * the same list, and it is stored when the last has run.
   */
  public List<Object> list(Entity entity, String name, Type element) {
    return lists.open(entity, name, element);
  }

  /** See {@link ConversionResult#primaryEntity}. */
  public Entity primaryEntity(Authoring other) {
    return result.primaryEntity(other);
  }

  /**
   * The primary entities of objects that must be distinct, in their order.
   *
   * @throws WorldException if one is listed twice, or is not part of the conversion
   */
  public List<Entity> distinctPrimaryEntities(List<Authoring> others) {
    Set<Entity> entities = new LinkedHashSet<>();
    for (Authoring other : others) {
      if (!entities.add(primaryEntity(other))) {
        throw WorldException.invalid(
            "Cannot convert %s: it lists %s twice. Keep one.".formatted(object, other));
      }
    }
    return List.copyOf(entities);
  }

  /** An object's primary entity, and the additional ones that its converters have made so far. */
  public List<Entity> entities(Authoring other) {
    return result.entities(other);
  }
}
