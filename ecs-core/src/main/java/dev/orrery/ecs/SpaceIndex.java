package dev.orrery.ecs;

import org.jspecify.annotations.Nullable;

/**
 * Searches the positions of the entities that match one filter.
 *
 * <p>Each query first catches up with the world: a few changes strike out slots and add new ones,
 * and many cause a fresh sort. It then tries the grid, which gives up where the points are too
 * uneven for it. Such queries scan all points, until the scans have cost as much as a tree, which
 * then serves them. Likewise, once searches have spent on slots that they did not want what a fresh
 * sort costs many times over, and points have changed, they are sorted afresh.
 *
 * <p>So the layout depends on what was asked before. No answer does: each is a set that the
 * positions alone decide, given in id order.
 */
final class SpaceIndex {
  private static final int SPARE_SLOTS = 32;
  private static final int SCANS_PER_TREE = 32;
  private static final int WASTE_PER_POINT = 64;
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
  private final Nearest nearest = new Nearest();
  private final IdSort idSort = new IdSort();
  private @Nullable PointTree tree;
  private int scans;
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
    int[] slots = idSort.sort(ball.hits, count, points.ids);
    into.reset(count);
    for (int i = 0; i < count; i++) {
      int slot = slots[i];
      if (points.ids[slot] != except) {
        into.add(points.ids[slot], points.get(slot, 0), points.get(slot, 1), points.get(slot, 2));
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
      PointTree paidFor = treeOrNull();
      if (paidFor != null) {
        paidFor.search(ball, nearest);
      } else {
        for (int slot = 0; slot < points.size; slot++) {
          nearest.offer(ball.distanceTo(slot), points.ids[slot]);
        }
      }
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
        nearest.offer(ball.distanceTo(ball.hits[i]), points.ids[ball.hits[i]]);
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
        searchWithoutGrid(enough);
      }
      waste += ball.work - ball.hitCount;
    }
  }

  private void searchWithoutGrid(int enough) {
    ball.restart(ball.radius);
    PointTree paidFor = treeOrNull();
    if (paidFor != null) {
      paidFor.search(ball, enough);
      return;
    }
    for (int slot = 0; slot < points.size && ball.hitCount < enough; slot += Ball.BATCH) {
      ball.offer(slot, Math.min(points.size, slot + Ball.BATCH));
    }
  }

  /** The tree; null if the caller should scan once more. */
  private @Nullable PointTree treeOrNull() {
    if (tree != null) {
      tree.catchUp();
    } else if (++scans > SCANS_PER_TREE) {
      tree = new PointTree(points);
    }
    return tree;
  }

  private void catchUp() {
    int touched = feed.poll();
    if (touched < 0
        || touched > points.ids.length - points.size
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
    tree = null;
    scans = 0;
    changed = false;
    waste = 0;
  }
}
