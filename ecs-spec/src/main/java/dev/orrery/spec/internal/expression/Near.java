package dev.orrery.spec.internal.expression;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Neighbours;
import dev.orrery.ecs.Space;
import java.util.AbstractList;
import java.util.RandomAccess;

/** The result of one {@code near} in an expression. Its next search overwrites it. */
final class Near extends AbstractList<Entity> implements RandomAccess {
  /** A search takes about as long as visiting this many elements. */
  static final int COST = 16;

  private final Space space;
  private final Work work;
  private final Neighbours found = new Neighbours();

  private final boolean inOrder;

  Near(Space space, Work work, boolean inOrder) {
    this.inOrder = inOrder;
    this.space = space;
    this.work = work;
  }

  Object search(double x, double y, double z, double radius, long except) {
    space.idsWithin(x, y, z, radius, except, inOrder, found);
    work.visit(COST + (long) found.size());
    return this;
  }

  long id(int index) {
    return found.id(index);
  }

  @Override
  public Entity get(int index) {
    return new Entity(found.id(index));
  }

  @Override
  public int size() {
    return found.size();
  }
}
