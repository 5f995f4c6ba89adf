package dev.orrery.ecs;

import java.util.ArrayList;
import java.util.List;

/**
 * Trees over the earlier slots, and a scan of the rest. The rest becomes a tree once scanning it
 * has cost about as much as building one, so a few searches never pay for a tree. A new tree takes
 * over those before it that are not much larger, which keeps their number logarithmic.
 */
final class PointForest {
  private static final int SCANS_PER_TREE = 32;
  private static final int LEAST_TREE = 64;

  private final Points points;
  private Stand stand = Stand.BARE;
  private long scanned;

  /** Trees over the slots before {@code planted}. A search keeps one while another plants more. */
  private record Stand(List<PointTree> trees, int planted) {
    static final Stand BARE = new Stand(List.of(), 0);
  }

  PointForest(Points points) {
    this.points = points;
  }

  synchronized void clear() {
    stand = Stand.BARE;
    scanned = 0;
  }

  /** Offers the ball every slot that may lie in it, until it has enough. */
  void search(Ball ball, int enough) {
    Stand now = grow();
    for (int i = 0; i < now.trees.size(); i++) {
      now.trees.get(i).search(ball, enough);
    }
    for (int slot = now.planted; slot < points.size && ball.hitCount < enough; slot += Ball.BATCH) {
      ball.offerRun(slot, Math.min(points.size, slot + Ball.BATCH));
      ball.sift();
    }
  }

  /** Offers every slot that may beat the nearest so far. */
  void search(Ball ball, Nearest nearest) {
    Stand now = grow();
    for (int i = 0; i < now.trees.size(); i++) {
      now.trees.get(i).search(ball, nearest);
    }
    for (int slot = now.planted; slot < points.size; slot++) {
      nearest.offer(ball, slot);
    }
  }

  private synchronized Stand grow() {
    int rest = points.size - stand.planted;
    scanned += rest;
    if (rest < LEAST_TREE || scanned <= (long) SCANS_PER_TREE * rest) {
      return stand;
    }
    List<PointTree> trees = new ArrayList<>(stand.trees);
    int first = stand.planted;
    for (int last = trees.size() - 1;
        last >= 0 && first - trees.get(last).firstSlot < 2L * (points.size - first);
        last--) {
      first = trees.remove(last).firstSlot;
    }
    trees.add(new PointTree(points, first));
    stand = new Stand(trees, points.size);
    scanned = 0;
    return stand;
  }
}
