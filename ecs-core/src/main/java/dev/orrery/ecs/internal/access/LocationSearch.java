package dev.orrery.ecs.internal.access;

import dev.orrery.ecs.internal.space.SpacePart;
import dev.orrery.ecs.internal.space.Wanted;

/** Finds the entities around a point. */
public final class LocationSearch extends Search {
  private final SpacePart space;
  private final Wanted wanted = new Wanted();

  public LocationSearch(SpacePart space) {
    this.space = space;
  }

  /** One axis of the position of an entity that it has found. */
  public double coordinate(long location, int axis) {
    return space.indexes.coordinate(location, axis);
  }

  /**
   * Finds the entities at most this far from a point, in place of the last result.
   *
   * @param except the location of an entity to leave out, or -1
   * @param inOrder false saves sorting them by id; their order then depends on earlier searches
   * @param mayCut whether the first block will do if they are a crowd. Whether they are depends on
   *     the positions alone
   */
  public void within(
      double x, double y, double z, double radius, long except, boolean inOrder, boolean mayCut) {
    wanted.except = except;
    wanted.inOrder = inOrder;
    wanted.mayCut = mayCut;
    space.index().locationsWithin(x, y, z, radius, wanted, this);
  }
}
