package dev.orrery.ecs;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * For each cell of a plane, the points in it and in the eight cells around it, in id order. With
 * cells as wide as the radius, a search is one pass over one list and needs no sorting. It is made
 * for one radius and never changes, so it pays where all entities look around before any moves.
 */
final class Vicinities {
  /** Cells are wider than the radius by more than rounding can add up to. */
  private static final double SLACK = 1 + 0x1p-20;

  private static final int CELLS_PER_POINT = 2;
  private static final int MOST_POINTS = 1 << 22;

  /** A longer list may be a crowd just out of reach, which a tree passes over. */
  private static final int LONGEST_LIST = 2048;

  // An entry is the number of a point, and below it a bit for each edge that lies in between.
  private static final int ACROSS_X = 1;
  private static final int ACROSS_Y = 2;
  private static final int FLAG_BITS = 2;

  final double radius;
  private final Axis alongX;
  private final Axis alongY;
  private final long limitBits;
  private final long[] ids;
  private final double[] places;
  private final int[] starts;
  private final int[] entries;

  /** The cells along an axis. Without a period, the outermost reach to infinity. */
  private record Axis(double origin, double cellsPerUnit, int count, double period) {
    static Axis of(Points points, int[] slots, int axis, double period, double side) {
      if (Double.isFinite(period)) {
        int count = (int) (period / side);
        return new Axis(0, count / period, count, period);
      }
      double low = Double.POSITIVE_INFINITY;
      double high = Double.NEGATIVE_INFINITY;
      for (int slot : slots) {
        low = Math.min(low, points.get(slot, axis));
        high = Math.max(high, points.get(slot, axis));
      }
      return new Axis(low, 1 / side, (int) ((high - low) / side + 1), 0);
    }

    int cell(double value) {
      return Math.max(0, Math.min(count - 1, (int) ((value - origin) * cellsPerUnit)));
    }

    /** Whether the cells around one are all different. */
    boolean isSound() {
      return count >= (period > 0 ? 3 : 1);
    }

    boolean isAtSeam(int cell) {
      return period > 0 && (cell == 0 || cell == count - 1);
    }

    /** The cell that a number from -1 to the count stands for; -1 if none. */
    int wrapped(int cell) {
      return cell >= 0 && cell < count ? cell : period == 0 ? -1 : cell < 0 ? count - 1 : 0;
    }
  }

  /** Null unless the points lie in a plane, and most cells would hold one. */
  static @Nullable Vicinities of(Points points, Geometry geometry, double radius, IdSort idSort) {
    double limit = Ball.squareLimit(radius);
    if (geometry.isGrid() || limit == 0 || points.size > MOST_POINTS) {
      return null;
    }
    int[] living = new int[points.size];
    int count = 0;
    for (int slot = 0; slot < points.size; slot++) {
      if (!points.isStruck(slot)) {
        if (points.get(slot, 2) != 0) {
          return null;
        }
        living[count++] = slot;
      }
    }
    int[] slots = Arrays.copyOf(idSort.sort(living, count, points), count);
    Axis x = Axis.of(points, slots, 0, geometry.period(0), radius * SLACK);
    Axis y = Axis.of(points, slots, 1, geometry.period(1), radius * SLACK);
    boolean dense = (long) x.count * y.count <= (long) CELLS_PER_POINT * slots.length;
    return dense && x.isSound() && y.isSound() ? new Vicinities(points, slots, x, y, radius) : null;
  }

  private Vicinities(Points points, int[] slots, Axis x, Axis y, double radius) {
    this.radius = radius;
    this.alongX = x;
    this.alongY = y;
    this.limitBits = Double.doubleToRawLongBits(Ball.squareLimit(radius));
    int count = slots.length;
    int[] cells = new int[count];
    ids = new long[count];
    places = new double[2 * count];
    int[] populations = new int[x.count * y.count];
    for (int i = 0; i < count; i++) {
      ids[i] = points.id(slots[i]);
      places[2 * i] = points.get(slots[i], 0);
      places[2 * i + 1] = points.get(slots[i], 1);
      cells[i] = y.cell(places[2 * i + 1]) * x.count + x.cell(places[2 * i]);
      populations[cells[i]]++;
    }
    int[] around = surroundings();
    starts = new int[populations.length + 1];
    for (int cell = 0; cell < populations.length; cell++) {
      int length = 0;
      for (int k = 9 * cell; k < 9 * cell + 9; k++) {
        length += around[k] < 0 ? 0 : populations[around[k] >> FLAG_BITS];
      }
      starts[cell + 1] = starts[cell] + length;
    }
    entries = new int[starts[populations.length]];
    int[] ends = Arrays.copyOf(starts, populations.length);
    for (int i = 0; i < count; i++) {
      for (int k = 0; k < 9; k++) {
        int other = around[9 * cells[i] + k];
        if (other >= 0) {
          entries[ends[other >> FLAG_BITS]++] = i << FLAG_BITS | (other & (ACROSS_X | ACROSS_Y));
        }
      }
    }
  }

  /**
   * For each cell, the nine that it touches or is, flagged as entries are; -1 where one is missing.
   */
  private int[] surroundings() {
    int[] around = new int[9 * alongX.count * alongY.count];
    for (int y = 0, k = 0; y < alongY.count; y++) {
      for (int x = 0; x < alongX.count; x++) {
        for (int j = y - 1; j <= y + 1; j++) {
          int row = alongY.wrapped(j);
          for (int i = x - 1; i <= x + 1; i++) {
            int column = alongX.wrapped(i);
            int flags = (column == i ? 0 : ACROSS_X) | (row == j ? 0 : ACROSS_Y);
            around[k++] =
                row < 0 || column < 0 ? -1 : (row * alongX.count + column) << FLAG_BITS | flags;
          }
        }
      }
    }
    return around;
  }

  /**
   * Finds the ids around a finite centre in the first lap, as a {@link Ball} would; or gives up.
   */
  boolean search(double x, double y, long except, Neighbours into) {
    int column = alongX.cell(x);
    int row = alongY.cell(y);
    int from = starts[row * alongX.count + column];
    int to = starts[row * alongX.count + column + 1];
    if (to - from > LONGEST_LIST) {
      return false;
    }
    long[] found = into.resetToIds(to - from);
    into.resize(
        alongX.isAtSeam(column) || alongY.isAtSeam(row)
            ? siftAtSeam(from, to, x, y, except, found)
            : sift(from, to, x, y, except, found));
    return true;
  }

  private int sift(int from, int to, double x, double y, long except, long[] found) {
    int count = 0;
    for (int i = from; i < to; i++) {
      int point = entries[i] >> FLAG_BITS;
      count = keep(point, places[2 * point] - x, places[2 * point + 1] - y, except, found, count);
    }
    return count;
  }

  private int siftAtSeam(int from, int to, double x, double y, long except, long[] found) {
    double lapX = alongX.period;
    double halfLapY = alongY.period / ACROSS_Y;
    int count = 0;
    for (int i = from; i < to; i++) {
      int entry = entries[i];
      int point = entry >> FLAG_BITS;
      double gapX = (entry & ACROSS_X) * lapX - Math.abs(places[2 * point] - x);
      double gapY = (entry & ACROSS_Y) * halfLapY - Math.abs(places[2 * point + 1] - y);
      count = keep(point, gapX, gapY, except, found, count);
    }
    return count;
  }

  /** It stores and then perhaps counts: a branch would often be mispredicted. */
  private int keep(int point, double x, double y, long except, long[] found, int count) {
    long id = ids[point];
    found[count] = id;
    long margin = limitBits - Double.doubleToRawLongBits(x * x + y * y);
    return count + (int) (~(margin | Neighbours.negativeIfEqual(id, except)) >>> 63);
  }
}
