package dev.orrery.ecs.internal.space;

import java.util.ArrayList;
import java.util.List;

/**
 * Trees over the earlier slots, and a scan of the rest. The rest becomes a tree once scanning it
 * has cost about as much as building one, so a few searches never pay for a tree. A new tree takes
 * over those before it that are not much larger, which keeps their number logarithmic.
 */
final class KdTrees {
  private static final int SCANS_PER_TREE = 32;
  private static final int LEAST_TREE = 64;

  private final Points points;
  private Built built = Built.NONE;
  private long scanned;

  /** Trees over the slots before {@code covered}. A search keeps one while another builds more. */
  private record Built(List<KdTree> trees, int covered) {
    static final Built NONE = new Built(List.of(), 0);
  }

  KdTrees(Points points) {
    this.points = points;
  }

  synchronized void clear() {
    built = Built.NONE;
    scanned = 0;
  }

  /** Offers the search every slot that may lie in it, until it has enough. */
  void search(RadiusSearch search, int enough) {
    Built now = grow();
    for (int i = 0; i < now.trees.size(); i++) {
      now.trees.get(i).search(search, enough);
    }
    for (int slot = now.covered;
        slot < points.size && search.hitCount < enough;
        slot += RadiusSearch.BATCH) {
      search.offerRun(slot, Math.min(points.size, slot + RadiusSearch.BATCH));
      search.sift();
    }
  }

  /** Offers every slot that may beat the best so far. */
  void search(RadiusSearch search, BestSearch best) {
    Built now = grow();
    for (int i = 0; i < now.trees.size(); i++) {
      now.trees.get(i).search(search, best);
    }
    for (int slot = now.covered; slot < points.size; slot++) {
      best.offer(search, slot);
    }
  }

  private synchronized Built grow() {
    int rest = points.size - built.covered;
    scanned += rest;
    if (rest < LEAST_TREE || scanned <= (long) SCANS_PER_TREE * rest) {
      return built;
    }
    List<KdTree> trees = new ArrayList<>(built.trees);
    int first = built.covered;
    for (int last = trees.size() - 1;
        last >= 0 && first - trees.get(last).firstSlot < 2L * (points.size - first);
        last--) {
      first = trees.remove(last).firstSlot;
    }
    trees.add(new KdTree(points, first));
    built = new Built(trees, points.size);
    scanned = 0;
    return built;
  }
}
