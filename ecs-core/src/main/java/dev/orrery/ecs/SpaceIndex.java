package dev.orrery.ecs;

/**
 * Searches the positions of the entities that match one filter.
 *
 * <p>Each query first catches up with the world: a few changes strike out slots and add new ones,
 * and many cause a fresh sort. It then tries the grid, which gives up where the points are too
 * uneven for it. The forest serves such queries. Once searches have spent on slots that they did
 * not want what a fresh sort costs many times over, and points have changed, they are sorted
 * afresh.
 *
 * <p>So the layout depends on what was asked before. No answer does: each is a set that the
 * positions alone decide, given in id order.
 */
final class SpaceIndex {
  private static final int SPARE_SLOTS = 32;
  private static final int WASTE_PER_POINT = 128;
  private static final int ALL = Integer.MAX_VALUE;

  // How far the grid is searched for the nearest: these many growing balls, of at most such a
  // crowd.
  private static final int NEAREST_TRIES = 3;
  private static final int NEAREST_CROWD = 64;

  private final PointFeed feed;
  private final Points unsorted = new Points();
  private final Points points = new Points();
  private final PointGrid grid;
  private final Ball ball;
  private final Nearest nearest = new Nearest(points);
  private final IdSort idSort = new IdSort();
  private final PointForest forest = new PointForest(points);
  private boolean changed;
  private long waste;
  private boolean retired;

  SpaceIndex(PointFeed feed, Geometry geometry) {
    this.feed = feed;
    this.grid = new PointGrid(points, geometry);
    this.ball = new Ball(points, geometry);
  }

  boolean isRetired() {
    return retired;
  }

  /** Lets go of the world. It must not be queried again. */
  void retire() {
    retired = true;
    feed.stop();
  }

  void within(double x, double y, double z, double radius, long except, Neighbours into) {
    search(x, y, z, radius, ALL);
    int count = ball.hitCount;
    int[] slots = idSort.sort(ball.slots, count, points);
    into.reset(count);
    for (int i = 0; i < count; i++) {
      int slot = slots[i];
      if (points.id(slot) != except) {
        into.add(points.id(slot), points.get(slot, 0), points.get(slot, 1), points.get(slot, 2));
      }
    }
    feed.restoreStrays(into);
  }

  boolean anyWithin(double x, double y, double z, double radius) {
    search(x, y, z, radius, 1);
    return ball.hitCount > 0;
  }

  long nearest(double x, double y, double z, long except) {
    catchUp();
    nearest.restart(except);
    if (ball.centreOn(x, y, z) && !findNearestInGrid()) {
      forest.search(ball, nearest);
    }
    waste += ball.work;
    return nearest.id();
  }

  private boolean findNearestInGrid() {
    for (int attempt = 0; attempt < NEAREST_TRIES && nearest.id() == 0; attempt++) {
      ball.restart(grid.side() * (1 << attempt));
      if (!grid.search(ball, NEAREST_CROWD)) {
        return false;
      }
      for (int i = 0; i < ball.hitCount; i++) {
        nearest.offer(ball, ball.slots[i]);
      }
    }
    return nearest.id() != 0;
  }

  /** Leaves in the ball all slots within the radius, or at least enough of them. */
  private void search(double x, double y, double z, double radius, int enough) {
    catchUp();
    if (ball.centreOn(x, y, z) && radius >= 0) {
      ball.restart(radius);
      if (!grid.search(ball, enough) && ball.hitCount < enough) {
        ball.restart(radius);
        forest.search(ball, enough);
      }
      waste += ball.work - ball.hitCount;
    }
  }

  private void catchUp() {
    int touched = feed.poll();
    if (touched < 0
        || touched > points.capacity() - points.size
        || (changed && waste > (long) WASTE_PER_POINT * (points.size + SPARE_SLOTS))) {
      sortAfresh();
    } else if (touched > 0) {
      feed.readTouched(points);
      grid.catchUp();
      changed = true;
    }
  }

  private void sortAfresh() {
    feed.readAll(unsorted);
    points.reset(unsorted.size + unsorted.size / 2 + SPARE_SLOTS);
    grid.sort(unsorted);
    forest.clear();
    changed = false;
    waste = 0;
  }
}
