package dev.orrery.ecs;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The entities of a flat grid, listed by cell. A move is a few stores, and a search reads just the
 * cells in reach and measures nothing. It answers only while all entities stand on whole cells.
 *
 * <p>Each entity is a node in the doubly linked list of its cell. Node 0 ends a list, and may be
 * written to at will.
 */
final class Lattice implements PointFeed.Sink {
  private static final int NOWHERE = -1;
  private static final int SPARE_NODES = 32;
  private static final int CELLS_PER_ENTITY = 16;
  private static final int SPARE_CELLS = 1 << 14;
  private static final int MOST_CELLS = 1 << 26;

  /** Past this reach, an index whose cells follow the density does less work. */
  private static final int MOST_REACH = 7;

  private final PointFeed feed;
  private final int width;
  private final int height;
  private final boolean wraps;

  /** The first node of each cell, and last of those that stand on none. */
  private int[] heads = {};

  /**
   * The id of the first node of each cell, or 0. While no cell is shared, a search needs no more.
   */
  private long[] firstIds = {};

  /** How many nodes have a next. */
  private int sharing;

  private long leastId;
  private long mostId;

  // By node.
  private long[] ids = {0};
  private int[] cells = {};
  private int[] nexts = {};
  private int[] previous = {};
  private int size;

  /** Open addressing from an id to its node, for the nodes below {@link #mapped}. */
  private int[] nodesById = {};

  private int mapped;

  private Lattice(PointFeed feed, Geometry geometry) {
    this.feed = feed;
    this.width = geometry.getSize().get(0).intValue();
    this.height = geometry.getSize().get(1).intValue();
    this.wraps = geometry.isWrapping();
  }

  /** Null unless the geometry is a flat grid whose cells fit in an array. */
  static @Nullable Lattice of(PointFeed feed, Geometry geometry) {
    boolean flat = geometry.isGrid() && geometry.getSize().size() == 2;
    return flat && geometry.getSize().get(0) * geometry.getSize().get(1) <= MOST_CELLS
        ? new Lattice(feed, geometry)
        : null;
  }

  void stop() {
    feed.stop();
  }

  /** Whether it is made for this search. */
  boolean suits(double x, double y, double z, double radius) {
    return cellAt(x, y, z) < width * height
        && radius >= 0
        && radius < MOST_REACH + 1
        && !(wraps && 2 * radius + 1 > Math.min(width, height));
  }

  /** Catches up with the world; false if it cannot answer for the entities as they are. */
  boolean catchUp() {
    int touched = feed.poll();
    if (touched < 0 || touched > ids.length - size) {
      if ((long) width * height > (long) CELLS_PER_ENTITY * feed.count() + SPARE_CELLS) {
        feed.stop();
        return false;
      }
      feed.readAll(this);
    } else if (touched > 0) {
      feed.readTouched(this);
    }
    return heads[width * height] == 0;
  }

  // Searching

  boolean isTaken(int x, int y) {
    return heads[y * width + x] != 0;
  }

  void search(
      int x, int y, int reach, long except, boolean inOrder, Search search, Neighbours into) {
    boolean inside = x >= reach && y >= reach && x + reach < width && y + reach < height;
    if (sharing == 0 && (inside || !wraps) && (reach == 0 || !inOrder)) {
      searchUnshared(x, y, reach, except, into);
      return;
    }
    int count = gather(x, y, reach, search);
    int[] nodes = search.nodes;
    if (inOrder && count > 1) {
      long[] keys = search.idSort.begin(count);
      for (int i = 0; i < count; i++) {
        keys[i] = ids[nodes[i]];
      }
      nodes = search.idSort.sort(nodes, count, leastId, mostId);
    }
    long[] found = into.resetToIds(count);
    int size = 0;
    for (int i = 0; i < count; i++) {
      size = keep(ids[nodes[i]], except, found, size);
    }
    into.resize(size);
  }

  private void searchUnshared(int x, int y, int reach, long except, Neighbours into) {
    int left = Math.max(0, x - reach);
    int columns = Math.min(width - 1, x + reach) - left + 1;
    int top = Math.max(0, y - reach);
    int total = columns * (Math.min(height - 1, y + reach) - top + 1);
    long[] found = into.resetToIds(total);
    long[] occupants = firstIds;
    int size = 0;
    // One loop and not two, since setting a loop up costs as much as a row.
    for (int i = 0, cell = top * width + left, rowEnd = cell + columns; i < total; i++) {
      size = keep(occupants[cell], except, found, size);
      if (++cell == rowEnd) {
        rowEnd += width;
        cell = rowEnd - columns;
      }
    }
    into.resize(size);
  }

  /** It stores and then perhaps counts: a branch would often be mispredicted. */
  private static int keep(long id, long except, long[] found, int size) {
    found[size] = id;
    return size + (int) ((-id & ~Neighbours.negativeIfEqual(id, except)) >>> 63);
  }

  /** Writes down the nodes of the cells in reach, and counts them. */
  private int gather(int x, int y, int reach, Search search) {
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
      cells = new int[ids.length];
      nexts = new int[ids.length];
      previous = new int[ids.length];
    }
    if (heads.length == 0) {
      heads = new int[width * height + 1];
      firstIds = new long[heads.length];
    }
    Arrays.fill(heads, 0);
    Arrays.fill(firstIds, 0);
    sharing = 0;
    size = 1;
    mapped = 0;
    leastId = Long.MAX_VALUE;
    mostId = 0;
  }

  @Override
  public void add(long id, double[] point) {
    ids[size] = id;
    leastId = Math.min(leastId, id);
    mostId = Math.max(mostId, id);
    link(size++, cellAt(point[0], point[1], point[2]));
  }

  @Override
  public void move(long id, double @Nullable [] point) {
    int node = nodeOf(id);
    if (node == 0) {
      if (point != null) {
        add(id, point);
      }
      return;
    }
    if (cells[node] != NOWHERE) {
      unlink(node);
    }
    if (point != null) {
      link(node, cellAt(point[0], point[1], point[2]));
    }
  }

  private int cellAt(double x, double y, double z) {
    int column = (int) x;
    int row = (int) y;
    boolean inside = column >= 0 && column < width && row >= 0 && row < height;
    return inside && column == x && row == y && z == 0 ? row * width + column : width * height;
  }

  private void link(int node, int cell) {
    int next = heads[cell];
    cells[node] = cell;
    nexts[node] = next;
    previous[node] = 0;
    previous[next] = node;
    heads[cell] = node;
    firstIds[cell] = ids[node];
    sharing += Integer.signum(next);
  }

  private void unlink(int node) {
    int before = previous[node];
    int next = nexts[node];
    previous[next] = before;
    sharing -= Integer.signum(before | next);
    if (before == 0) {
      heads[cells[node]] = next;
      firstIds[cells[node]] = ids[next];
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
