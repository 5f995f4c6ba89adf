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

  /** The cells within this reach fit in one mask, with eight bits for each row. */
  private static final int WINDOW_REACH = 3;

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

  /** For each bit of a window's mask, how far its cell lies from the window's first. */
  private final int[] steps = new int[Hits.BLOCK];

  // A bit for each cell that holds any entity, and for each that holds several.
  private long[] taken = {};
  private long[] shared = {};

  /** Whether ids grow from each cell to the next, as those of a model's ground mostly do. */
  private boolean ascending;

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
    Arrays.setAll(steps, bit -> bit / Byte.SIZE * width + bit % Byte.SIZE);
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
    int cell = y * width + x;
    return (taken[cell >>> 6] >>> cell & 1) != 0;
  }

  /** Finds those in reach of a cell; false if they are a crowd, and only its first are wanted. */
  boolean search(int x, int y, int reach, Wanted wanted, SearchScratch scratch, Hits into) {
    return (reach <= WINDOW_REACH && searchWindow(x, y, reach, wanted, into))
        || searchLists(x, y, reach, wanted, scratch, into);
  }

  /** Lends the occupants of the cells in reach. False if one is shared, or they need sorting. */
  private boolean searchWindow(int x, int y, int reach, Wanted wanted, Hits into) {
    int left = Math.max(0, x - reach);
    int top = Math.max(0, y - reach);
    int columns = Math.min(width - 1, x + reach) - left + 1;
    int rows = Math.min(height - 1, y + reach) - top + 1;
    int first = top * width + left;
    if ((wraps && columns + rows < 4 * reach + 2)
        || (sharing > 0 && window(shared, first, columns, rows) != 0)) {
      return false;
    }
    long mask = window(taken, first, columns, rows);
    if (occupants[y * width + x] == wanted.except) {
      mask &= ~(1L << ((y - top) * Byte.SIZE + x - left));
    } else if (reach > 0 && reader.mayHold(wanted.except)) {
      for (long bits = mask; bits != 0; bits &= bits - 1) {
        mask ^=
            occupants[first + steps[Long.numberOfTrailingZeros(bits)]] == wanted.except
                ? Long.lowestOneBit(bits)
                : 0;
      }
    }
    into.borrow(occupants, steps, first, ascending);
    into.addBlock(mask);
    return !wanted.inOrder || into.isInOrder();
  }

  // Shifts of a long take their distance modulo 64.
  private long window(long[] bits, int first, int columns, int rows) {
    long mask = 0;
    for (int row = rows - 1; row >= 0; row--) {
      int cell = first + row * width;
      long run = bits[cell >>> 6] >>> cell | bits[(cell >>> 6) + 1] << 1 << ~cell;
      mask = mask << Byte.SIZE | (run & ((1 << columns) - 1));
    }
    return mask;
  }

  private boolean searchLists(
      int x, int y, int reach, Wanted wanted, SearchScratch search, Hits into) {
    int count = gather(x, y, reach, wanted.enough(), search);
    if (count >= wanted.enough()) {
      return false;
    }
    int[] nodes = search.nodes;
    if (wanted.inOrder && count > 1) {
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
    into.list(count, wanted.inOrder, wanted.except);
    return true;
  }

  /** Writes down the nodes of the cells in reach, and counts them. */
  private int gather(int x, int y, int reach, int enough, SearchScratch search) {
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
    for (int i = 0; sharing > 0 && i < count && count < enough; i++) {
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
      taken = new long[(heads.length >>> 6) + 2];
      shared = new long[taken.length];
    }
    Arrays.fill(taken, 0);
    Arrays.fill(shared, 0);
    ascending = true;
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
    int cell = cellAt(point[0], point[1], point[2]);
    ascending &= id > mostId && (size == 1 || cell > cells[size - 1]);
    leastId = Math.min(leastId, id);
    mostId = Math.max(mostId, id);
    link(size++, cell);
  }

  @Override
  public void move(long id, long location, double @Nullable [] point) {
    int node = nodeOf(id);
    ascending = false;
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
    taken[cell >>> 6] |= 1L << cell;
    shared[cell >>> 6] |= (long) Integer.signum(next) << cell;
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
    int cell = cells[node];
    taken[cell >>> 6] &= ~((long) (1 - Integer.signum(heads[cell])) << cell);
    shared[cell >>> 6] &= ~((long) (1 - Integer.signum(nexts[heads[cell]])) << cell);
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
