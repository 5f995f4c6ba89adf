package dev.orrery.ecs.internal.space;

import java.util.Arrays;

/** The block of lowest ids among the points within a radius. */
final class LowestIds implements BestSearch {
  /** In ascending order. */
  final long[] ids = new long[Hits.BLOCK];

  private final Points points;
  private double radius;
  private long except;

  LowestIds(Points points) {
    this.points = points;
  }

  void restart(double reach, long leftOut) {
    radius = reach;
    except = leftOut;
    Arrays.fill(ids, Long.MAX_VALUE);
  }

  @Override
  public boolean losesTo(double distance, long id) {
    return distance <= radius && id < ids[ids.length - 1];
  }

  @Override
  public boolean prefers(double distance, long id, double otherDistance, long otherId) {
    return id < otherId;
  }

  @Override
  public void offer(RadiusSearch search, int slot) {
    search.work++;
    long id = points.id(slot);
    if (id != except && losesTo(search.distanceTo(slot), id)) {
      int at = ~Arrays.binarySearch(ids, id);
      System.arraycopy(ids, at, ids, at + 1, ids.length - 1 - at);
      ids[at] = id;
    }
  }
}
