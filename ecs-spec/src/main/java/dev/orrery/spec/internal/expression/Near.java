package dev.orrery.spec.internal.expression;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Hits;
import dev.orrery.ecs.Space;
import dev.orrery.ecs.World;
import java.util.AbstractList;
import java.util.Objects;
import java.util.RandomAccess;

/**
 * The result of one {@code near} in an expression. It holds until the world changes, or its next
 * search overwrites it.
 */
final class Near extends AbstractList<Entity> implements RandomAccess {
  /** A search takes about as long as visiting this many elements. */
  static final int COST = 16;

  private final World world;
  private final Space space;
  private final Work work;
  private final Hits found = new Hits();
  private final boolean inOrder;

  Near(World world, Space space, Work work, boolean inOrder) {
    this.world = world;
    this.space = space;
    this.work = work;
    this.inOrder = inOrder;
  }

  /** Leaves out the entity at the location {@code except}, if there is one. */
  Object search(double x, double y, double z, double radius, long except) {
    space.locationsWithin(x, y, z, radius, except, inOrder, found);
    work.visit(COST + (long) found.size());
    return this;
  }

  long[] locations() {
    return found.locations();
  }

  @Override
  public Entity get(int index) {
    return new Entity(world.idAt(found.locations()[Objects.checkIndex(index, found.size())]));
  }

  @Override
  public int size() {
    return found.size();
  }
}
