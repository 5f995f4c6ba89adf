package dev.orrery.ecs.internal.access;

import dev.orrery.ecs.internal.space.Hits;
import dev.orrery.ecs.internal.space.SpacePart;

/** A radius search that gives locations, and allocates nothing once its buffer has grown. */
public final class LocationSearch {
  private final SpacePart space;
  private final Hits hits = new Hits();

  public LocationSearch(SpacePart space) {
    this.space = space;
  }

  /**
   * Finds the entities at most this far from a point, in place of the last result.
   *
   * @param except the location of an entity to leave out, or -1
   * @param inOrder false saves sorting them by id; their order then depends on earlier searches
   */
  public void within(double x, double y, double z, double radius, long except, boolean inOrder) {
    space.index().locationsWithin(x, y, z, radius, except, inOrder, hits);
  }

  public int size() {
    return hits.size();
  }

  /** The array that begins with the result, until the next search. */
  public long[] locations() {
    return hits.locations();
  }
}
