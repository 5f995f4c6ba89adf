package dev.orrery.ecs;

import static dev.orrery.ecs.Geometry.AXES;

import java.util.Arrays;

/**
 * One search: a centre, a radius, and the slots found inside so far. Indexes only choose which
 * slots to offer it, so that all of them agree with {@link Geometry#distance} to the last bit.
 */
final class Ball {
  /** The most slots to offer at once, so that a search can give up in the middle of a crowd. */
  static final int BATCH = 128;

  final double[] centre = new double[AXES];
  double radius;
  int[] hits = new int[2 * BATCH];
  int hitCount;

  /** How many slots, cells and nodes were looked at. */
  long work;

  private final Points points;
  private final Geometry geometry;
  private final double periodX;
  private final double periodY;
  private final double periodZ;

  /** The largest square whose root is at most the radius; NaN where squares cannot decide. */
  private double squareLimit;

  Ball(Points points, Geometry geometry) {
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
    if (reach == radius && squareLimit > 0) {
      return;
    }
    radius = reach;
    squareLimit = Double.NaN;
    if (!geometry.isGrid() && reach > Geometry.LEAST_SQUARABLE && reach < Geometry.MOST_SQUARABLE) {
      squareLimit = reach * reach;
      while (Math.sqrt(Math.nextUp(squareLimit)) <= reach) {
        squareLimit = Math.nextUp(squareLimit);
      }
    }
  }

  /** Keeps those of at most {@link #BATCH} slots that lie inside. */
  void offer(int from, int to) {
    if (hitCount + BATCH > hits.length) {
      hits = Arrays.copyOf(hits, hits.length * 2);
    }
    int[] found = hits;
    int count = hitCount;
    // Each slot is stored and then perhaps counted: a branch here would be mispredicted often.
    for (int slot = from; slot < to; slot++) {
      found[count] = slot;
      count += contains(slot) ? 1 : 0;
    }
    hitCount = count;
    work += to - from;
  }

  private boolean contains(int slot) {
    double[] coordinates = points.coordinates;
    double x = gap(coordinates[slot * AXES] - centre[0], periodX);
    double y = gap(coordinates[slot * AXES + 1] - centre[1], periodY);
    double z = gap(coordinates[slot * AXES + 2] - centre[2], periodZ);
    return squareLimit > 0
        ? x * x + y * y + z * z <= squareLimit
        : geometry.measure(x, y, z) <= radius;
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
