package dev.orrery.ecs.internal.values;

import dev.orrery.ecs.Entity;
import java.util.AbstractList;
import java.util.Objects;
import java.util.RandomAccess;

/** An immutable list of entities whose ids follow each other. */
public final class EntityRange extends AbstractList<Entity> implements RandomAccess {
  private final long first;
  private final int size;

  public EntityRange(long first, int size) {
    this.first = first;
    this.size = size;
  }

  @Override
  public Entity get(int index) {
    return new Entity(first + Objects.checkIndex(index, size));
  }

  @Override
  public int size() {
    return size;
  }
}
