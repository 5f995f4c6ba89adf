package dev.orrery.ecs.internal.space;

import dev.orrery.ecs.Geometry;
import dev.orrery.ecs.internal.storage.Locations;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The entities of a flat grid, listed by cell. A move is a few stores, and a search reads just the
 * cells in reach and measures nothing. It answers only while all entities stand on whole cells.
 *
 * <p>Each entity is a node in the doubly linked list of its cell. Node 0 ends a list, and may be
 * written to at will.
 */
final class CellLists implements PositionReader.Sink {
  private static final int NOWHERE = -1;
  private static final int SPARE_NODES = 32;
  private static final int CELLS_PER_ENTITY = 16;
  private static final int SPARE_CELLS = 1 << 14;
  private static final int MOST_CELLS = 1 << 26;

  /** Past this reach, an index whose cells follow the density does less work. */
  private static final int MOST_REACH = 7;

  private final PositionReader reader;
  private final int width;
  private final int height;
  private final boolean wraps;

  /** A radius must be below this. In a space that wraps, no cell may be reached twice. */
  private final int reachBound;

  /** The first node of each cell, and last of those that stand on none. */
  private int[] heads = {};

  /** The location of the first node of each cell. Where none is shared, a search needs no more. */
  private long[] occupants = {};

  /**
   * By reach: how far in the array of cells those in reach lie, the centre last. They fit in 64
   * bits.
   */
  private final int[][] steps = new int[4][];

  /** How many nodes have a next. */
  private int sharing;

  private long leastId;
  private long mostId;

  // By node.
  private long[] ids = {0};
  private long[] locations = {Locations.NOWHERE};
  private int[] cells = {};
  private int[] nexts = {};
  private int[] previous = {};
  private int size;

  /** Open addressing from an id to its node, for the nodes below {@link #mapped}. */
  private int[] nodesById = {};

  private int mapped;

  private CellLists(PositionReader reader, Geometry geometry) {
    this.reader = reader;
    this.width = geometry.getSize().get(0).intValue();
    this.height = geometry.getSize().get(1).intValue();
    this.wraps = geometry.isWrapping();
    this.reachBound =
        Math.min(MOST_REACH, wraps ? (Math.min(width, height) - 1) / 2 : MOST_REACH) + 1;
    Arrays.setAll(steps, this::stepsWithin);
  }

  private int[] stepsWithin(int reach) {
    int side = 2 * reach + 1;
    int[] all = new int[side * side];
    for (int i = 0; i < all.length; i++) {
      int cell = (i + 1 + all.length / 2) % all.length;
      all[i] = (cell / side - reach) * width + cell % side - reach;
    }
    return all;
  }

  /** Null unless the geometry is a flat grid whose cells fit in an array. */
  static @Nullable CellLists of(PositionReader reader, Geometry geometry) {
    boolean flat = geometry.isGrid() && geometry.getSize().size() == 2;
    return flat && geometry.getSize().get(0) * geometry.getSize().get(1) <= MOST_CELLS
        ? new CellLists(reader, geometry)
        : null;
  }

  void stop() {
    reader.stop();
  }

  /** Whether it is made for this search. */
  boolean suits(double x, double y, double z, double radius) {
    return isCell(x, y, z) && radius >= 0 && radius < reachBound;
  }

  /** Catches up with the world; false if it cannot answer for the entities as they are. */
  boolean catchUp() {
    int touched = reader.poll();
    return (touched == 0 || follow(touched)) && heads[heads.length - 1] == 0;
  }

  private boolean follow(int touched) {
    if (touched < 0 || touched > ids.length - size) {
      if ((long) width * height > (long) CELLS_PER_ENTITY * reader.count() + SPARE_CELLS) {
        reader.stop();
        return false;
      }
      reader.readAll(this);
    } else {
      reader.readTouched(this);
    }
    return true;
  }

  // Searching

  boolean isTaken(int x, int y) {
    return heads[y * width + x] != 0;
  }

  /** Searches where no cell is shared and nothing needs sorting; otherwise it is false. */
  boolean searchUnshared(int x, int y, int reach, long except, boolean inOrder, Hits into) {
    int centre = y * width + x;
    long[] all = occupants;
    if (reach == 0 && (sharing == 0 || nexts[heads[centre]] == 0)) {
      long only = all[centre];
      into.room(1)[0] = only;
      into.resize(only == except || only == Locations.NOWHERE ? 0 : 1);
      return true;
    }
    boolean inside = x >= reach && y >= reach && x + reach < width && y + reach < height;
    if (sharing > 0 || inOrder || !inside || reach >= steps.length) {
      return false;
    }
    int[] ways = steps[reach];
    long[] found = into.room(ways.length);
    boolean aroundExcepted = all[centre] == except;
    int size = ways.length - (aroundExcepted ? 1 : 0);
    long holes = 0;
    for (int i = 0; i < size; i++) {
      long location = all[centre + ways[i]];
      found[i] = location;
      holes = holes << 1 | location >>> 63;
    }
    // The lowest bit is the last hole, so what fills a hole is never one itself.
    for (int last = size - 1; holes != 0; holes &= holes - 1) {
      found[last - Long.numberOfTrailingZeros(holes)] = found[--size];
    }
    if (aroundExcepted) {
      into.resize(size);
    } else {
      into.resize(size, except);
    }
    return true;
  }

  void search(
      int x, int y, int reach, long except, boolean inOrder, SearchScratch search, Hits into) {
    int count = gather(x, y, reach, search);
    int[] nodes = search.nodes;
    if (inOrder && count > 1) {
      long[] keys = search.idSort.begin(count);
      for (int i = 0; i < count; i++) {
        keys[i] = ids[nodes[i]];
      }
      nodes = search.idSort.sort(nodes, count, leastId, mostId);
    }
    long[] found = into.room(count);
    for (int i = 0; i < count; i++) {
      found[i] = locations[nodes[i]];
    }
    into.resize(count, except);
  }

  /** Writes down the nodes of the cells in reach, and counts them. */
  private int gather(int x, int y, int reach, SearchScratch search) {
    int most = (2 * reach + 1) * (2 * reach + 1);
    if (search.nodes.length < most) {
      search.nodes = new int[most];
    }
    int[] nodes = search.nodes;
    int count = 0;
    if (reach == 0) {
      nodes[0] = heads[y * width + x];
      count = Integer.signum(nodes[0]);
    } else {
      count = gatherFirsts(x, y, reach, nodes);
    }
    for (int i = 0; sharing > 0 && i < count; i++) {
      int next = nexts[nodes[i]];
      if (next != 0) {
        if (count == nodes.length) {
          nodes = Arrays.copyOf(nodes, 2 * count);
          search.nodes = nodes;
        }
        nodes[count++] = next;
      }
    }
    return count;
  }

  private int gatherFirsts(int x, int y, int reach, int[] nodes) {
    int left = wraps ? x - reach : Math.max(0, x - reach);
    int right = wraps ? x + reach : Math.min(width - 1, x + reach);
    int bottom = wraps ? y + reach : Math.min(height - 1, y + reach);
    int count = 0;
    for (int row = wraps ? y - reach : Math.max(0, y - reach); row <= bottom; row++) {
      int start = wrapped(row, height) * width;
      for (int column = left; column <= right; column++) {
        int node = heads[start + wrapped(column, width)];
        nodes[count] = node;
        count += -node >>> 31;
      }
    }
    return count;
  }

  private static int wrapped(int cell, int count) {
    return cell < 0 ? cell + count : cell >= count ? cell - count : cell;
  }

  // Following the world

  @Override
  public void reset(int room) {
    int capacity = room + room / 2 + SPARE_NODES;
    if (capacity > ids.length || capacity < ids.length / 4) {
      ids = new long[capacity + capacity / 8];
      locations = new long[ids.length];
      locations[0] = Locations.NOWHERE;
      cells = new int[ids.length];
      nexts = new int[ids.length];
      previous = new int[ids.length];
    }
    if (heads.length == 0) {
      heads = new int[width * height + 1];
      occupants = new long[heads.length];
    }
    Arrays.fill(heads, 0);
    Arrays.fill(occupants, Locations.NOWHERE);
    sharing = 0;
    size = 1;
    mapped = 0;
    leastId = Long.MAX_VALUE;
    mostId = 0;
  }

  @Override
  public void add(long id, long location, double[] point) {
    ids[size] = id;
    locations[size] = location;
    leastId = Math.min(leastId, id);
    mostId = Math.max(mostId, id);
    link(size++, cellAt(point[0], point[1], point[2]));
  }

  @Override
  public void move(long id, long location, double @Nullable [] point) {
    int node = nodeOf(id);
    if (node == 0) {
      if (point != null) {
        add(id, location, point);
      }
      return;
    }
    if (cells[node] != NOWHERE) {
      unlink(node);
    }
    if (point != null) {
      locations[node] = location;
      link(node, cellAt(point[0], point[1], point[2]));
    }
  }

  private boolean isCell(double x, double y, double z) {
    int column = (int) x;
    int row = (int) y;
    return column >= 0
        && column < width
        && row >= 0
        && row < height
        && Math.abs(x - column) + Math.abs(y - row) + Math.abs(z) <= 0;
  }

  private int cellAt(double x, double y, double z) {
    return isCell(x, y, z) ? ((int) y) * width + (int) x : width * height;
  }

  private void link(int node, int cell) {
    int next = heads[cell];
    cells[node] = cell;
    nexts[node] = next;
    previous[node] = 0;
    previous[next] = node;
    heads[cell] = node;
    occupants[cell] = locations[node];
    sharing += Integer.signum(next);
  }

  private void unlink(int node) {
    int before = previous[node];
    int next = nexts[node];
    previous[next] = before;
    sharing -= Integer.signum(before | next);
    if (before == 0) {
      heads[cells[node]] = next;
      occupants[cells[node]] = locations[next];
    } else {
      nexts[before] = next;
    }
    cells[node] = NOWHERE;
  }

  private int nodeOf(long id) {
    if (mapped == 0) {
      int length = Integer.highestOneBit(ids.length + ids.length / 2) * 2;
      nodesById = nodesById.length == length ? nodesById : new int[length];
      Arrays.fill(nodesById, 0);
      mapped = 1;
    }
    for (; mapped < size; mapped++) {
      nodesById[find(ids[mapped])] = mapped;
    }
    return nodesById[find(id)];
  }

  private int find(long id) {
    int mask = nodesById.length - 1;
    int at = (int) ((id * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(mask));
    while (nodesById[at] != 0 && ids[nodesById[at]] != id) {
      at = (at + 1) & mask;
    }
    return at;
  }
}
