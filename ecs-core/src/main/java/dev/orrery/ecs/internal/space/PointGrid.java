package dev.orrery.ecs.internal.space;

import static dev.orrery.ecs.internal.values.Vectors.AXES;

import dev.orrery.ecs.Geometry;
import java.util.Arrays;

/**
 * Points sorted into equal cells, about one to a cell: the fast index for points that are spread
 * out. The cells of a row hold one run of slots. Slots added after the sort hang on their cell in a
 * list. The outermost cells reach to infinity, so every point has one.
 */
final class PointGrid {
  private static final int SAMPLES = 32;
  private static final int FREE_WORK = 256;
  private static final int WORK_PER_HIT = 16;

  /** About as many points as the processor's nearer caches hold. */
  private static final int CACHED_POINTS = 1 << 15;

  /** The points of a band of 2 to this power cells are sorted in the cache. */
  private static final int BAND_BITS = 13;

  private static final int MOST_ROWS_FETCHED = 8;
  private static final int LINES_FETCHED = 7;
  private static final int MILESTONE_BITS = 5;

  /** Relative to the numbers involved, more than their rounding can add up to. */
  private static final double SLACK = 0x1p-48;

  private final Points points;
  private final Geometry geometry;
  private final double[] origin = new double[AXES];
  private final double[] spans = new double[AXES];
  private final double[] cellsPerUnit = new double[AXES];
  private final int[] counts = {1, 1, 1};
  private final double[] sample = new double[SAMPLES];
  private double side = 1;

  /** The slots of a cell are those from its start to the next cell's. */
  private int[] starts = new int[3];

  /** The start of every 32nd cell: few enough to stay in the cache. */
  private int[] milestones = {};

  private int sorted;
  private int[] heads = {};

  /** For a slot added later: the next of its cell. While sorting: the cell of each point. */
  private int[] links = {};

  private int linked;

  PointGrid(Points points, Geometry geometry) {
    this.points = points;
    this.geometry = geometry;
  }

  /** About the distance between neighbours. */
  double side() {
    return side;
  }

  /**
   * Fills its points, which are empty and have room, with these by a counting sort. It spoils them.
   */
  void sort(Points unsorted) {
    layOut(unsorted);
    int cells = cells();
    starts = fit(starts, cells + 2);
    links = fit(links, points.capacity());
    Arrays.fill(starts, 0, cells + 2, 0);
    if (unsorted.size <= CACHED_POINTS) {
      sortCells(unsorted, unsorted.size, 0, cells);
    } else {
      sortByBands(unsorted, cells);
      milestones = fit(milestones, (cells >> MILESTONE_BITS) + 2);
      Arrays.setAll(milestones, i -> starts[(int) Math.min(cells, (long) i << MILESTONE_BITS)]);
    }

    points.copied(unsorted);
    sorted = unsorted.size;
    linked = sorted;
  }

  /** Scattering straight into the cells would miss the cache for every point. */
  private void sortByBands(Points unsorted, int cells) {
    int[] ends = new int[(cells >>> BAND_BITS) + 2];
    for (int i = 0; i < unsorted.size; i++) {
      links[i] = cellOf(unsorted, i) >>> BAND_BITS;
      ends[links[i] + 1]++;
    }
    for (int band = 1; band < ends.length; band++) {
      ends[band] += ends[band - 1];
    }
    for (int i = 0; i < unsorted.size; i++) {
      points.copy(unsorted, i, ends[links[i]]++);
    }
    for (int band = 0; band << BAND_BITS < cells; band++) {
      int first = band << BAND_BITS;
      int count = ends[band] - starts[first];
      System.arraycopy(
          points.data, starts[first] * Points.STRIDE, unsorted.data, 0, count * Points.STRIDE);
      sortCells(unsorted, count, first, Math.min(cells, first + (1 << BAND_BITS)));
    }
  }

  /**
   * Places the first points of the source, which are those of these cells. Earlier cells are done.
   */
  private void sortCells(Points source, int count, int firstCell, int endCell) {
    for (int i = 0; i < count; i++) {
      links[i] = cellOf(source, i);
      starts[links[i] + 1]++;
    }
    for (int cell = firstCell, slot = starts[firstCell]; cell < endCell; cell++) {
      int crowd = starts[cell + 1];
      starts[cell + 1] = slot;
      slot += crowd;
    }
    for (int i = 0; i < count; i++) {
      points.copy(source, i, starts[links[i] + 1]++);
    }
  }

  /** Takes in the slots that were added since the last call. */
  void catchUp() {
    if (linked == sorted && linked < points.size) {
      heads = fit(heads, cells());
      Arrays.fill(heads, 0, cells(), Points.NONE);
    }
    for (; linked < points.size; linked++) {
      int cell = cellOf(points, linked);
      links[linked] = heads[cell];
      heads[cell] = linked;
    }
  }

  /**
   * Offers the search every slot that may lie in it. False if it gave up, because it found more
   * than enough, or because the work is out of proportion to the hits.
   */
  boolean search(RadiusSearch search, int enough) {
    int[] firsts = search.firsts;
    int[] lengths = search.lengths;
    for (int axis = 0; axis < AXES; axis++) {
      cover(axis, search.centre[axis], search.radius, firsts, lengths);
    }
    int width = counts[0];
    int end = firsts[0] + lengths[0];
    if (sorted > CACHED_POINTS && lengths[1] * lengths[2] <= MOST_ROWS_FETCHED) {
      fetch(search);
    }
    for (int k = 0; k < lengths[2]; k++) {
      for (int j = 0; j < lengths[1]; j++) {
        int row = (wrapped(2, firsts[2] + k) * counts[1] + wrapped(1, firsts[1] + j)) * width;
        if (!offer(search, row + firsts[0], row + Math.min(end, width), enough)
            || (end > width && !offer(search, row, row + end - width, enough))) {
          return false;
        }
      }
    }
    search.sift();
    return true;
  }

  /**
   * Reads a little of each row that a search will cross. With no branch on what is read, the cache
   * misses overlap; the search itself would wait for them one after another.
   */
  private void fetch(RadiusSearch search) {
    double[] data = points.data;
    long fetched = 0;
    for (int k = 0; k < search.lengths[2]; k++) {
      for (int j = 0; j < search.lengths[1]; j++) {
        int row = wrapped(2, search.firsts[2] + k) * counts[1] + wrapped(1, search.firsts[1] + j);
        int cell = row * counts[0] + search.firsts[0];
        fetched += starts[cell];
        // Two slots share a cache line, and there are always spare slots after the last.
        int at = Math.max(0, guessStart(cell) - 2) * Points.STRIDE;
        for (int line = 0; line < LINES_FETCHED; line++) {
          fetched += Double.doubleToRawLongBits(data[at + 2 * Points.STRIDE * line]);
        }
        fetched += linked > sorted ? heads[cell] : 0;
      }
    }
    search.fetched = fetched;
  }

  /** About where a cell's slots start, without waiting for {@link #starts}. */
  private int guessStart(int cell) {
    int before = milestones[cell >> MILESTONE_BITS];
    long slots = milestones[(cell >> MILESTONE_BITS) + 1] - (long) before;
    return before + (int) ((slots * (cell & ((1 << MILESTONE_BITS) - 1))) >> MILESTONE_BITS);
  }

  private boolean offer(RadiusSearch search, int fromCell, int toCell, int enough) {
    search.work++;
    int end = starts[toCell];
    for (int slot = starts[fromCell]; slot < end; slot += RadiusSearch.BATCH) {
      search.offerRun(slot, Math.min(end, slot + RadiusSearch.BATCH));
      if (!goesOn(search, enough)) {
        return false;
      }
    }
    if (linked > sorted) {
      search.work += (toCell - fromCell) / 4;
      if (!search.offerLists(heads, fromCell, toCell, links)) {
        return false;
      }
    }
    return goesOn(search, enough);
  }

  private static boolean goesOn(RadiusSearch search, int enough) {
    if (search.isFull()) {
      search.sift();
    }
    return search.hitCount < enough
        && search.work <= FREE_WORK + (long) WORK_PER_HIT * search.hitCount;
  }

  private void cover(int axis, double centre, double radius, int[] firsts, int[] lengths) {
    int count = counts[axis];
    double period = geometry.period(axis);
    boolean wraps = Double.isFinite(period);
    double reach = radius + SLACK * (radius + (wraps ? period : 0));
    if (count == 1 || reach >= period / 2) {
      firsts[axis] = 0;
      lengths[axis] = count;
      return;
    }
    double low = centre - reach;
    double high = centre + reach;
    boolean under = wraps && low < 0;
    boolean over = wraps && high >= period;
    int first = cell(axis, under ? low + period : low);
    int last = cell(axis, over ? high - period : high) + (under || over ? count : 0);
    firsts[axis] = first;
    lengths[axis] = Math.min(count, last - first + 1);
  }

  private int wrapped(int axis, int cell) {
    return cell < counts[axis] ? cell : cell - counts[axis];
  }

  private int cells() {
    return counts[0] * counts[1] * counts[2];
  }

  private int cellOf(Points source, int slot) {
    int row = cell(2, source.get(slot, 2)) * counts[1] + cell(1, source.get(slot, 1));
    return row * counts[0] + cell(0, source.get(slot, 0));
  }

  /** Never less for a larger value, which is all that exactness needs of it. */
  private int cell(int axis, double value) {
    int last = counts[axis] - 1;
    return last == 0
        ? 0
        : Math.max(0, Math.min(last, (int) ((value - origin[axis]) * cellsPerUnit[axis])));
  }

  private void layOut(Points source) {
    for (int axis = 0; axis < AXES; axis++) {
      measure(source, axis);
    }
    // An axis that is thinner than a cell does not count, which makes the cells larger.
    side = Double.MIN_NORMAL;
    for (int round = 0; round < AXES; round++) {
      double logVolume = -Math.log(source.size);
      int dimensions = 0;
      for (double span : spans) {
        if (span > side) {
          logVolume += Math.log(span);
          dimensions++;
        }
      }
      side = dimensions == 0 ? side : Math.max(side, Math.exp(logVolume / dimensions));
    }
    // Each row that a search crosses costs a cache miss, so cells are tall and narrow.
    double stretch = spans[0] > side && spans[1] > side ? 2 : 1;
    for (int axis = 0; axis < AXES; axis++) {
      double length = axis == 0 ? side / stretch : axis == 1 ? side * stretch : side;
      if (geometry.isGrid()) {
        // Borders run midway between whole positions, where no radius ends.
        length = Math.max(1, Math.rint(side));
        origin[axis] -= 0.5;
      }
      cellsPerUnit[axis] = 1 / length;
      counts[axis] = (int) (spans[axis] * cellsPerUnit[axis]) + 1;
    }
  }

  /** Finds the extent of the points along an axis, less the outliers that lie far from a sample. */
  private void measure(Points source, int axis) {
    double low = source.size == 0 ? 0 : source.get(0, axis);
    double high = low;
    for (int slot = 1; slot < source.size; slot++) {
      double value = source.get(slot, axis);
      if (value < low) {
        low = value;
      } else if (value > high) {
        high = value;
      }
    }
    if (source.size > SAMPLES && low < high) {
      for (int i = 0; i < SAMPLES; i++) {
        sample[i] =
            source.get((int) ((((i * 0x9E3779B9L) & 0xFFFFFFFFL) * source.size) >>> 32), axis);
      }
      Arrays.sort(sample);
      double margin = sample[SAMPLES - 3] - sample[2];
      low = Math.max(low, sample[2] - margin);
      high = Math.min(high, sample[SAMPLES - 3] + margin);
    }
    origin[axis] = low;
    spans[axis] = Math.min(high - low, Double.MAX_VALUE / 2);
  }

  private static int[] fit(int[] array, int length) {
    return length > array.length || length < array.length / 4
        ? new int[length + length / 8]
        : array;
  }
}
