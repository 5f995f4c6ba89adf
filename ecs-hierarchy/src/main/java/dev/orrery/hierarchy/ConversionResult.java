package dev.orrery.hierarchy;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The entities that a {@link Conversion} made, and the parts that it could not convert. */
public final class ConversionResult {
  /**
   * A part for which no converter was registered.
   *
   * @param source the object that has it
   * @param part the part
   */
  public record Dropped(Authoring source, Object part) {}

  private final Map<Authoring, List<Entity>> entities = new HashMap<>();
  private final List<Dropped> dropped = new ArrayList<>();

  ConversionResult() {}

  /**
   * The entity that stands for an object.
   *
   * @throws WorldException if the object is neither in the scene nor in a declared prefab
   */
  public Entity primaryEntity(Authoring object) {
    return madeFor(object).get(0);
  }

  /** An object's primary entity, then its additional ones. It throws as that method does. */
  public List<Entity> entities(Authoring object) {
    return List.copyOf(madeFor(object));
  }

  /** The parts that were left out, in the order met. */
  public List<Dropped> getDropped() {
    return List.copyOf(dropped);
  }

  void add(Authoring object, Entity entity) {
    entities.computeIfAbsent(object, first -> new ArrayList<>(1)).add(entity);
  }

  void drop(Authoring object, Object part) {
    dropped.add(new Dropped(object, part));
  }

  private List<Entity> madeFor(Authoring object) {
    List<Entity> made = entities.get(object);
    if (made == null) {
      throw new WorldException(
          WorldException.Kind.NOT_FOUND,
          "Cannot find the entity of %s: it is not in the scene. Declare it with Conversion.prefabs."
              .formatted(object));
    }
    return made;
  }
}
