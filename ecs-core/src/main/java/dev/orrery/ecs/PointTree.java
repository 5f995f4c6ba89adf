package dev.orrery.ecs;

import static dev.orrery.ecs.Geometry.AXES;

import java.util.Arrays;

/**
 * A balanced k-d tree over points: slower to build than a grid, but as good for any spread. The
 * children of node n are 2n and 2n + 1, and each leaf has a list of slots. A slot that is added
 * later joins a leaf and widens the boxes above it. Recursion goes no deeper than the tree, which
 * has under 30 levels.
 */
final class PointTree {
  private static final int LEAF_SIZE = 8;

  private final Points points;
  private final int firstLeaf;
  private final double[] lows;
  private final double[] highs;

  /** Lets the search for the nearest pass over a crowd that can only tie. */
  private final long[] leastIds;

  private final byte[] splitAxes;
  private final int[] heads;
  private final int[] links;
  private int linked;

  PointTree(Points points) {
    this.points = points;
    int[] slots = new int[points.size];
    int count = 0;
    for (; linked < points.size; linked++) {
      if (!points.isStruck(linked)) {
        slots[count++] = linked;
      }
    }
    firstLeaf = Integer.highestOneBit(Math.max(1, 2 * count / LEAF_SIZE));
    lows = new double[2 * firstLeaf * AXES];
    highs = new double[lows.length];
    leastIds = new long[2 * firstLeaf];
    splitAxes = new byte[firstLeaf];
    heads = new int[firstLeaf];
    links = new int[points.ids.length];
    Arrays.fill(lows, Double.POSITIVE_INFINITY);
    Arrays.fill(highs, Double.NEGATIVE_INFINITY);
    Arrays.fill(leastIds, Long.MAX_VALUE);
    Arrays.fill(heads, Points.NONE);
    build(1, slots, 0, count);
  }

  /** Takes in the slots that were added since the last call. */
  void catchUp() {
    for (; linked < points.size; linked++) {
      if (!points.isStruck(linked)) {
        int node = 1;
        while (node < firstLeaf) {
          widen(node, linked);
          int axis = splitAxes[node];
          node = 2 * node + (points.get(linked, axis) < lows[(2 * node + 1) * AXES + axis] ? 0 : 1);
        }
        widen(node, linked);
        link(node, linked);
      }
    }
  }

  /** Offers the ball every slot that may lie in it, until it has enough. */
  void search(Ball ball, int enough) {
    search(ball, enough, 1);
  }

  private void search(Ball ball, int enough, int node) {
    if (ball.hitCount >= enough || distance(ball, node) > ball.radius) {
      return;
    }
    if (node < firstLeaf) {
      search(ball, enough, 2 * node);
      search(ball, enough, 2 * node + 1);
      return;
    }
    for (int slot = heads[node - firstLeaf]; slot != Points.NONE; slot = links[slot]) {
      ball.offer(slot, slot + 1);
    }
  }

  /** Offers every slot that may beat the nearest so far. */
  void search(Ball ball, Nearest nearest) {
    search(ball, nearest, 1);
  }

  private void search(Ball ball, Nearest nearest, int node) {
    if (node >= firstLeaf) {
      for (int slot = heads[node - firstLeaf]; slot != Points.NONE; slot = links[slot]) {
        ball.work++;
        nearest.offer(ball.distanceTo(slot), points.ids[slot]);
      }
      return;
    }
    double left = distance(ball, 2 * node);
    double right = distance(ball, 2 * node + 1);
    int first = left <= right ? 2 * node : 2 * node + 1;
    if (nearest.losesTo(Math.min(left, right), leastIds[first])) {
      search(ball, nearest, first);
    }
    if (nearest.losesTo(Math.max(left, right), leastIds[first ^ 1])) {
      search(ball, nearest, first ^ 1);
    }
  }

  private double distance(Ball ball, int node) {
    ball.work++;
    return ball.distanceTo(lows, highs, node * AXES);
  }

  private void build(int node, int[] slots, int from, int to) {
    for (int i = from; i < to; i++) {
      widen(node, slots[i]);
      if (node >= firstLeaf) {
        link(node, slots[i]);
      }
    }
    if (node < firstLeaf) {
      int widest = 0;
      for (int axis = 1; axis < AXES; axis++) {
        widest = span(node, axis) > span(node, widest) ? axis : widest;
      }
      splitAxes[node] = (byte) widest;
      int middle = (from + to) >>> 1;
      select(slots, from, to - 1, middle, widest);
      build(2 * node, slots, from, middle);
      build(2 * node + 1, slots, middle, to);
    }
  }

  private double span(int node, int axis) {
    return highs[node * AXES + axis] - lows[node * AXES + axis];
  }

  /** Quickselect: afterwards the slots before {@code rank} precede those from it on. */
  private void select(int[] slots, int first, int last, int rank, int axis) {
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
    return a < b || (a == b && points.ids[slot] < points.ids[other]);
  }

  private void widen(int node, int slot) {
    leastIds[node] = Math.min(leastIds[node], points.ids[slot]);
    for (int axis = 0; axis < AXES; axis++) {
      int at = node * AXES + axis;
      lows[at] = Math.min(lows[at], points.get(slot, axis));
      highs[at] = Math.max(highs[at], points.get(slot, axis));
    }
  }

  private void link(int leaf, int slot) {
    links[slot] = heads[leaf - firstLeaf];
    heads[leaf - firstLeaf] = slot;
  }
}
