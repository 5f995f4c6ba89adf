package dev.orrery.ecs.internal.space;

import static dev.orrery.ecs.internal.values.Vectors.AXES;

import java.util.stream.IntStream;

/**
 * A balanced k-d tree over a run of slots: slower to build than a grid, but as good for any spread.
 * The children of node n are 2n and 2n + 1, and each takes half of its slots. Recursion goes no
 * deeper than the tree, which has under 30 levels.
 */
final class KdTree {
  private static final int LEAF_SIZE = 16;

  final int firstSlot;
  private final Points points;
  private final int[] slots;
  private final int firstLeaf;
  private final double[] lows;
  private final double[] highs;

  /** Lets the search for the best pass over a crowd whose ids are too high. */
  private final long[] leastIds;

  /** A tree of the slots from this one to the last. */
  KdTree(Points points, int firstSlot) {
    this.points = points;
    this.firstSlot = firstSlot;
    slots =
        IntStream.range(firstSlot, points.size).filter(slot -> !points.isStruck(slot)).toArray();
    firstLeaf = Integer.highestOneBit(Math.max(1, 2 * slots.length / LEAF_SIZE));
    lows = new double[2 * firstLeaf * AXES];
    highs = new double[lows.length];
    leastIds = new long[2 * firstLeaf];
    build(1, 0, slots.length);
  }

  /** Offers the search every slot that may lie in it, until it has enough. */
  void search(RadiusSearch search, int enough) {
    search(search, enough, 1, 0, slots.length);
  }

  private void search(RadiusSearch search, int enough, int node, int from, int to) {
    if (search.hitCount >= enough || distance(search, node) > search.radius) {
      return;
    }
    if (node >= firstLeaf) {
      search.offerAll(slots, from, to);
      search.sift();
      return;
    }
    int middle = (from + to) >>> 1;
    search(search, enough, 2 * node, from, middle);
    search(search, enough, 2 * node + 1, middle, to);
  }

  /** Offers every slot that may beat the best so far. */
  void search(RadiusSearch search, BestSearch best) {
    search(search, best, 1, 0, slots.length, distance(search, 1));
  }

  private void search(
      RadiusSearch search, BestSearch best, int node, int from, int to, double distance) {
    if (!best.losesTo(distance, leastIds[node])) {
      return;
    }
    if (node >= firstLeaf) {
      for (int i = from; i < to; i++) {
        best.offer(search, slots[i]);
      }
      return;
    }
    int middle = (from + to) >>> 1;
    double left = distance(search, 2 * node);
    double right = distance(search, 2 * node + 1);
    if (best.prefers(left, leastIds[2 * node], right, leastIds[2 * node + 1])) {
      search(search, best, 2 * node, from, middle, left);
      search(search, best, 2 * node + 1, middle, to, right);
    } else {
      search(search, best, 2 * node + 1, middle, to, right);
      search(search, best, 2 * node, from, middle, left);
    }
  }

  private double distance(RadiusSearch search, int node) {
    search.work++;
    return search.distanceTo(lows, highs, node * AXES);
  }

  private void build(int node, int from, int to) {
    int widest = 0;
    for (int axis = 0; axis < AXES; axis++) {
      enclose(node * AXES + axis, axis, from, to);
      widest = span(node, axis) > span(node, widest) ? axis : widest;
    }
    if (node >= firstLeaf) {
      leastIds[node] = Long.MAX_VALUE;
      for (int i = from; i < to; i++) {
        leastIds[node] = Math.min(leastIds[node], points.id(slots[i]));
      }
      return;
    }
    int middle = (from + to) >>> 1;
    select(from, to - 1, middle, widest);
    build(2 * node, from, middle);
    build(2 * node + 1, middle, to);
    leastIds[node] = Math.min(leastIds[2 * node], leastIds[2 * node + 1]);
  }

  private void enclose(int at, int axis, int from, int to) {
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    for (int i = from; i < to; i++) {
      low = Math.min(low, points.get(slots[i], axis));
      high = Math.max(high, points.get(slots[i], axis));
    }
    lows[at] = low;
    highs[at] = high;
  }

  private double span(int node, int axis) {
    return highs[node * AXES + axis] - lows[node * AXES + axis];
  }

  /** Quickselect: afterwards the slots before {@code rank} precede those from it on. */
  private void select(int first, int last, int rank, int axis) {
    long noise = rank;
    while (first < last) {
      noise = noise * 0x5851F42D4C957F2DL + 1;
      int pivot = slots[first + (int) ((noise >>> 33) % (last - first + 1))];
      int low = first;
      int high = last;
      while (low <= high) {
        while (precedes(slots[low], pivot, axis)) {
          low++;
        }
        while (precedes(pivot, slots[high], axis)) {
          high--;
        }
        if (low <= high) {
          int swapped = slots[low];
          slots[low++] = slots[high];
          slots[high--] = swapped;
        }
      }
      first = high < rank ? low : first;
      last = rank < low ? high : last;
    }
  }

  private boolean precedes(int slot, int other, int axis) {
    double a = points.get(slot, axis);
    double b = points.get(other, axis);
    return a < b || (a == b && points.id(slot) < points.id(other));
  }
}
