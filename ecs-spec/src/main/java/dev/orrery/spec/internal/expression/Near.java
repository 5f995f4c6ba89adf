package dev.orrery.spec.internal.expression;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Space;
import dev.orrery.ecs.World;
import dev.orrery.ecs.internal.access.LocationSearch;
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
  private final Work work;
  private final LocationSearch found;
  private final boolean inOrder;

  Near(World world, Space space, Work work, boolean inOrder) {
    this.world = world;
    this.found = space.newLocationSearch();
    this.work = work;
    this.inOrder = inOrder;
  }

  /** Leaves out the entity at the location {@code except}, if there is one. */
  Object search(double x, double y, double z, double radius, long except) {
    found.within(x, y, z, radius, except, inOrder);
    work.visit(COST + (long) found.size());
    return this;
  }

  long[] locations() {
    return found.locations();
  }

  @Override
  public Entity get(int index) {
    return new Entity(
        world.access().idAt(found.locations()[Objects.checkIndex(index, found.size())]));
  }

  @Override
  public int size() {
    return found.size();
  }
}
