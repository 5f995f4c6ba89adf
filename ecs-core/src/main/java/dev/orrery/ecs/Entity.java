package dev.orrery.ecs;

/**
 * The id of an entity. Ids grow in creation order and are never used twice in a world, so a handle
 * of a despawned entity stays dead for good.
 *
 * @param id a positive integer below 2^53
 */
public record Entity(long id) implements Comparable<Entity> {
  /** Orders entities by creation. */
  @Override
  public int compareTo(Entity other) {
    return Long.compare(id, other.id);
  }

  @Override
  public String toString() {
    return "entity " + id;
  }
}
