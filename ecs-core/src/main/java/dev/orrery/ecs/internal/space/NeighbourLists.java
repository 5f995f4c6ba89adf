package dev.orrery.ecs.internal.space;

import dev.orrery.ecs.Geometry;
import dev.orrery.ecs.internal.storage.Locations;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * For each cell of a plane, the points in it and in the eight cells around it, in id order. With
 * cells as wide as the radius, a search is one pass over one list and needs no sorting. It is made
 * for one radius and never changes, so it pays where all entities look around before any moves.
 */
final class NeighbourLists {
  /** Cells are wider than the radius by more than rounding can add up to. */
  private static final double SLACK = 1 + 0x1p-20;

  private static final int CELLS_PER_POINT = 2;

  /** Each takes about 240 bytes here. */
  private static final int MOST_POINTS = 1 << 18;

  /** A longer list may be a crowd just out of reach, which a tree passes over. */
  private static final int LONGEST_LIST = 2048;

  final double radius;
  private final Axis alongX;
  private final Axis alongY;
  private final long limitBits;
  private final int[] starts;

  // The lists, one after another.
  private final double[] xs;
  private final double[] ys;
  private final long[] locations;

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

  /**
   * Null unless the points lie in a plane, and most cells would hold one.
   *
   * @param spare earlier ones whose arrays may be used again, or null
   */
  static @Nullable NeighbourLists of(
      Points points,
      Geometry geometry,
      double radius,
      IdSort idSort,
      Locations places,
      @Nullable NeighbourLists spare) {
    double limit = RadiusSearch.squareLimit(radius);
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
    if (!dense || !x.isSound() || !y.isSound()) {
      return null;
    }
    NeighbourLists made = new NeighbourLists(x, y, radius, 9 * slots.length, spare);
    made.fill(points, slots, places);
    return made;
  }

  private NeighbourLists(
      Axis x, Axis y, double radius, int entries, @Nullable NeighbourLists spare) {
    this.radius = radius;
    this.alongX = x;
    this.alongY = y;
    this.limitBits = Double.doubleToRawLongBits(RadiusSearch.squareLimit(radius));
    this.starts = new int[x.count * y.count + 1];
    if (spare != null && spare.xs.length >= entries && spare.xs.length / 4 <= entries) {
      xs = spare.xs;
      ys = spare.ys;
      locations = spare.locations;
    } else {
      xs = new double[entries + entries / 8];
      ys = new double[xs.length];
      locations = new long[xs.length];
    }
  }

  private void fill(Points points, int[] slots, Locations places) {
    int[] cells = new int[slots.length];
    int[] populations = new int[starts.length - 1];
    for (int i = 0; i < slots.length; i++) {
      int row = alongY.cell(points.get(slots[i], 1));
      cells[i] = row * alongX.count + alongX.cell(points.get(slots[i], 0));
      populations[cells[i]]++;
    }
    int[] around = surroundings();
    for (int cell = 0; cell < populations.length; cell++) {
      int length = 0;
      for (int k = 9 * cell; k < 9 * cell + 9; k++) {
        length += around[k] < 0 ? 0 : populations[around[k]];
      }
      starts[cell + 1] = starts[cell] + length;
    }
    int[] ends = Arrays.copyOf(starts, populations.length);
    for (int i = 0; i < slots.length; i++) {
      double x = points.get(slots[i], 0);
      double y = points.get(slots[i], 1);
      long location = places.get(points.id(slots[i]));
      for (int k = 0; k < 9; k++) {
        int other = around[9 * cells[i] + k];
        if (other >= 0) {
          int entry = ends[other]++;
          xs[entry] = x;
          ys[entry] = y;
          locations[entry] = location;
        }
      }
    }
  }

  /** For each cell, the nine that it touches or is; -1 where one is missing. */
  private int[] surroundings() {
    int[] around = new int[9 * alongX.count * alongY.count];
    for (int y = 0, k = 0; y < alongY.count; y++) {
      for (int x = 0; x < alongX.count; x++) {
        for (int j = y - 1; j <= y + 1; j++) {
          int row = alongY.wrapped(j);
          for (int i = x - 1; i <= x + 1; i++) {
            int column = alongX.wrapped(i);
            around[k++] = row < 0 || column < 0 ? -1 : row * alongX.count + column;
          }
        }
      }
    }
    return around;
  }

  /**
   * Finds what a {@link RadiusSearch} would around a finite centre in the first lap; or gives up.
   */
  boolean search(double x, double y, Wanted wanted, Hits into) {
    int column = alongX.cell(x);
    int row = alongY.cell(y);
    int from = starts[row * alongX.count + column];
    int to = starts[row * alongX.count + column + 1];
    if (to - from > Math.min(LONGEST_LIST, wanted.enough() - 1)) {
      return false;
    }
    into.borrow(locations, Hits.IN_A_ROW, from, true);
    boolean atSeam = alongX.isAtSeam(column) || alongY.isAtSeam(row);
    for (int first = from; first < to; first += Hits.BLOCK) {
      int end = Math.min(to, first + Hits.BLOCK);
      long inside = atSeam ? siftAtSeam(first, end, x, y) : sift(first, end, x, y);
      into.addBlock(without(wanted.except, first, Long.reverse(inside) >>> (first - end)));
    }
    return true;
  }

  private long without(long except, int first, long mask) {
    for (long bits = mask; bits != 0; bits &= bits - 1) {
      if (locations[first + Long.numberOfTrailingZeros(bits)] == except) {
        return mask ^ Long.lowestOneBit(bits);
      }
    }
    return mask;
  }

  // Each gives a bit for every entry, the last one lowest. A branch would often be mispredicted,
  // and some processors let no load pass a store whose address depends on the outcome.

  private long sift(int from, int to, double x, double y) {
    long inside = 0;
    for (int i = from; i < to; i++) {
      inside = 2 * inside + inReach(xs[i] - x, ys[i] - y);
    }
    return inside;
  }

  private long siftAtSeam(int from, int to, double x, double y) {
    double lapX = alongX.period;
    double lapY = alongY.period;
    double perLapX = 1 / lapX;
    double perLapY = 1 / lapY;
    long inside = 0;
    for (int i = from; i < to; i++) {
      // It may round the wrong way only at half a lap, which is out of reach either way.
      double gapX = xs[i] - x;
      double gapY = ys[i] - y;
      gapX -= lapX * Math.rint(gapX * perLapX);
      gapY -= lapY * Math.rint(gapY * perLapY);
      inside = 2 * inside + inReach(gapX, gapY);
    }
    return inside;
  }

  /** 1 or 0. Squares are ordered as their bits are. */
  private long inReach(double x, double y) {
    return (Double.doubleToRawLongBits(x * x + y * y) - (limitBits + 1)) >>> 63;
  }
}
