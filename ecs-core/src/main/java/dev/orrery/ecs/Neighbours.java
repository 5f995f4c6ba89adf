package dev.orrery.ecs;

import dev.orrery.ecs.internal.space.FoundPoints;
import java.util.List;

/**
 * A reusable buffer for the result of a radius query: entities in id order, each with the position
 * that it had then. Only the next query into this buffer changes it, so keep one for each level of
 * nested queries. It grows to the largest result, and then allocates no more.
 */
public final class Neighbours {
  final FoundPoints found = new FoundPoints();

  /** An empty buffer, for use with any space. */
  public Neighbours() {}

  /** The number of entities. */
  public int size() {
    return found.size();
  }

  /** The id of the entity at an index. */
  public long id(int index) {
    return found.id(index);
  }

  /** The x of the entity at an index. */
  public double x(int index) {
    return found.coordinate(index, 0);
  }

  /** The y of the entity at an index. */
  public double y(int index) {
    return found.coordinate(index, 1);
  }

  /** The z of the entity at an index; 0 for a vec2. */
  public double z(int index) {
    return found.coordinate(index, 2);
  }

  /** An immutable copy of the entities. */
  public List<Entity> toList() {
    return found.toList();
  }
}
