package dev.orrery.ecs.internal.space;

/** The nearest entity offered so far; of several, the one with the lowest id. */
final class NearestSearch implements BestSearch {
  private final Points points;
  private long except;
  private double distance;
  private long id;

  NearestSearch(Points points) {
    this.points = points;
  }

  void restart(long leftOut) {
    except = leftOut;
    distance = Double.POSITIVE_INFINITY;
    id = Long.MAX_VALUE;
  }

  @Override
  public boolean prefers(double first, long firstId, double second, long secondId) {
    return first < second || (first == second && firstId < secondId);
  }

  @Override
  public boolean losesTo(double otherDistance, long otherId) {
    return otherDistance < distance || (otherDistance == distance && otherId < id);
  }

  @Override
  public void offer(RadiusSearch search, int slot) {
    search.work++;
    double otherDistance = search.distanceTo(slot);
    long otherId = points.id(slot);
    if (otherId != except && losesTo(otherDistance, otherId)) {
      distance = otherDistance;
      id = otherId;
    }
  }

  /** Its id, or 0 if there is none. */
  long id() {
    return id == Long.MAX_VALUE ? 0 : id;
  }
}
