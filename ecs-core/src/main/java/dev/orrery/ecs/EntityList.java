package dev.orrery.ecs;

import java.util.AbstractList;
import java.util.RandomAccess;

/** An immutable list of entities that keeps only their ids. */
final class EntityList extends AbstractList<Entity> implements RandomAccess {
  static final long[] NO_IDS = {};

  private final long[] ids;

  EntityList(long[] ids) {
    this.ids = ids;
  }

  @Override
  public Entity get(int index) {
    return new Entity(ids[index]);
  }

  @Override
  public int size() {
    return ids.length;
  }
}
