package dev.orrery.ecs.internal.space;

import static dev.orrery.ecs.internal.values.Vectors.AXES;

import dev.orrery.ecs.Geometry;
import dev.orrery.ecs.internal.values.Vectors;
import java.util.Arrays;

/**
 * One search: a centre, a radius, and the slots found inside so far. Indexes only choose which
 * slots to offer it, so that all of them agree with {@link Geometry#distance} to the last bit.
 */
final class RadiusSearch {
  /** The most slots to offer before a sift, so that a search can give up within a crowd. */
  static final int BATCH = 128;

  final double[] centre = new double[AXES];
  double radius;

  /** The hits, and after them the slots that were offered and not sifted yet. */
  int[] slots = new int[2 * BATCH];

  int hitCount;

  /** How many slots, cells and nodes were looked at. */
  long work;

  /** Means nothing. Storing it keeps the compiler from dropping reads that only warm the cache. */
  long fetched;

  // The cells of a grid under search along each axis. They may run past the last, and on from the
  // first.
  final int[] firsts = new int[AXES];
  final int[] lengths = new int[AXES];

  private final Points points;
  private final Geometry geometry;
  private final double periodX;
  private final double periodY;
  private final double periodZ;
  private int offered;

  private double squareLimit;

  RadiusSearch(Points points, Geometry geometry) {
    this.points = points;
    this.geometry = geometry;
    this.periodX = geometry.period(0);
    this.periodY = geometry.period(1);
    this.periodZ = geometry.period(2);
  }

  /** Begins a search; false if nothing can be near this centre. */
  boolean centreOn(double x, double y, double z) {
    centre[0] = geometry.canonical(0, x);
    centre[1] = geometry.canonical(1, y);
    centre[2] = geometry.canonical(2, z);
    hitCount = 0;
    work = 0;
    return Double.isFinite(x) && Double.isFinite(y) && Double.isFinite(z);
  }

  /** Forgets the hits, and takes a radius of 0 or more. */
  void restart(double reach) {
    hitCount = 0;
    offered = 0;
    if (reach == radius) {
      return;
    }
    radius = reach;
    squareLimit = squareLimit(reach);
  }

  /** The largest square whose root is at most a radius; 0 where squares cannot decide. */
  static double squareLimit(double radius) {
    if (!(radius > Vectors.LEAST_SQUARABLE && radius < Vectors.MOST_SQUARABLE)) {
      return 0;
    }
    double limit = radius * radius;
    while (Math.sqrt(Math.nextUp(limit)) <= radius) {
      limit = Math.nextUp(limit);
    }
    return limit;
  }

  /** Whether enough slots wait that it is time to sift. */
  boolean isFull() {
    return offered - hitCount >= BATCH;
  }

  void offerRun(int from, int to) {
    int[] into = room(to - from);
    int count = offered;
    for (int slot = from; slot < to; slot++) {
      into[count++] = slot;
    }
    offered = count;
  }

  void offerAll(int[] source, int from, int to) {
    System.arraycopy(source, from, room(to - from), offered, to - from);
    offered += to - from;
  }

  /** Offers the slots of some linked lists; false if it gave up because they are long. */
  boolean offerLists(int[] heads, int from, int to, int[] links) {
    int most = 2 * (to - from) + BATCH;
    int[] into = room(most + 1);
    int count = offered;
    for (int list = from; list < to; list++) {
      into[count] = heads[list];
      count += ~heads[list] >>> 31;
    }
    int end = offered + most;
    for (int i = offered; i < count && count < end; i++) {
      int next = links[into[i]];
      into[count] = next;
      count += ~next >>> 31;
    }
    offered = count;
    return count < end;
  }

  private int[] room(int more) {
    if (offered + more > slots.length) {
      slots = Arrays.copyOf(slots, 2 * (offered + more));
    }
    return slots;
  }

  /**
   * Keeps those of the offered slots that lie inside. Each is stored and then perhaps counted: a
   * branch on the outcome would often be mispredicted.
   */
  void sift() {
    double[] data = points.data;
    int[] kept = slots;
    int count = hitCount;
    boolean square = geometry.isGrid();
    for (int i = count, end = offered; i < end; i++) {
      int slot = kept[i];
      double x = gap(data[slot * Points.STRIDE] - centre[0], periodX);
      double y = gap(data[slot * Points.STRIDE + 1] - centre[1], periodY);
      double z = gap(data[slot * Points.STRIDE + 2] - centre[2], periodZ);
      long margin;
      if (square) {
        margin = margin(x, radius) | margin(y, radius) | margin(z, radius);
      } else if (squareLimit > 0) {
        margin = margin(x * x + y * y + z * z, squareLimit);
      } else {
        margin = margin(geometry.measure(x, y, z), radius);
      }
      kept[count] = slot;
      count += (int) (~margin >>> 63);
    }
    work += offered - hitCount;
    hitCount = count;
    offered = count;
  }

  /** Negative if the value is above the limit, or NaN. Magnitudes are ordered as their bits are. */
  private static long margin(double value, double limit) {
    return (Double.doubleToRawLongBits(limit) & Long.MAX_VALUE)
        - (Double.doubleToRawLongBits(value) & Long.MAX_VALUE);
  }

  /** The distance from the centre to a slot; NaN if it is struck. */
  double distanceTo(int slot) {
    return geometry.measure(
        gap(points.get(slot, 0) - centre[0], periodX),
        gap(points.get(slot, 1) - centre[1], periodY),
        gap(points.get(slot, 2) - centre[2], periodZ));
  }

  /**
   * The least distance from the centre to a box, whose corners lie in these arrays from an index.
   */
  double distanceTo(double[] lows, double[] highs, int at) {
    return geometry.measure(
        gap(lows[at] - centre[0], highs[at] - centre[0], periodX),
        gap(lows[at + 1] - centre[1], highs[at + 1] - centre[1], periodY),
        gap(lows[at + 2] - centre[2], highs[at + 2] - centre[2], periodZ));
  }

  private static double gap(double toLow, double toHigh, double period) {
    return toLow <= 0 && toHigh >= 0 ? 0 : Math.min(gap(toLow, period), gap(toHigh, period));
  }

  private static double gap(double difference, double period) {
    double direct = Math.abs(difference);
    return direct > period / 2 ? period - direct : direct;
  }
}
