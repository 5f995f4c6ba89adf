package dev.orrery.ecs.internal.values;

import dev.orrery.ecs.Entity;
import java.util.AbstractList;
import java.util.RandomAccess;

/** An immutable list of entities that keeps only their ids. */
public final class EntityList extends AbstractList<Entity> implements RandomAccess {
  private final long[] ids;

  public EntityList(long[] ids) {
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
