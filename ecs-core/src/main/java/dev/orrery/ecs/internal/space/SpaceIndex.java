package dev.orrery.ecs.internal.space;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Geometry;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.threads.WorkerPool;
import dev.orrery.ecs.internal.values.EntityList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Searches the positions of the entities that match one filter.
 *
 * <p>Each query first catches up with the world: a few changes strike out slots and add new ones,
 * and many cause a fresh sort. It then tries the grid, which gives up where the points are too
 * uneven for it. The k-d trees serve such queries. Once searches have spent on slots that they did
 * not want what a fresh sort costs many times over, and points have changed, they are sorted
 * afresh.
 *
 * <p>Two more layouts find locations alone. A grid's {@link CellLists} follow the world by
 * themselves, so only what is searched is kept up. {@link NeighbourLists} are made once many
 * searches of one radius have met the same points.
 *
 * <p>So the layout depends on what was asked before. No answer does: each is a set that the
 * positions alone decide, given in id order.
 *
 * <p>While several threads are in the world, no position that one may search changes. The first to
 * search catches up, and then all only read.
 */
public final class SpaceIndex {
  private static final int SPARE_SLOTS = 32;
  private static final int WASTE_PER_POINT = 128;
  private static final int POINTS_PER_STREAK = 32;
  private static final int LEAST_STREAK = 4;
  private static final int ALL = Integer.MAX_VALUE;

  // How far the grid is searched for the nearest: these many growing radii, of at most such a
  // crowd.
  private static final int NEAREST_TRIES = 3;
  private static final int NEAREST_CROWD = 64;

  private final PositionReader reader;
  private final Points unsorted = new Points();
  private final Points points = new Points();
  private final PointGrid grid;
  private final KdTrees trees = new KdTrees(points);
  private final @Nullable CellLists cellLists;
  private final Geometry geometry;
  private final WorkerPool pool;
  private final Storage storage;
  private final Supplier<SearchScratch> newSearch;
  private final SearchScratch own;
  private final Lock making = new ReentrantLock();

  private boolean changed;
  private boolean retired;
  private volatile long caughtUpInRound;
  private volatile long cellListsCaughtUpInRound;
  private boolean cellListsAnswer;
  private volatile @Nullable NeighbourLists neighbourLists;

  /**
   * The last neighbour lists, which no thread reads any more. Until the next change, others may
   * take their arrays.
   */
  private @Nullable NeighbourLists outdated;

  /** Grows whenever the points change. */
  private long version;

  SpaceIndex(
      Storage storage, WorkerPool pool, Supplier<PositionReader> readers, Geometry geometry) {
    this.pool = pool;
    this.storage = storage;
    this.geometry = geometry;
    this.reader = readers.get();
    this.cellLists = CellLists.of(readers.get(), geometry);
    this.grid = new PointGrid(points, geometry);
    this.newSearch = () -> new SearchScratch(points, geometry);
    this.own = newSearch.get();
  }

  boolean isRetired() {
    return retired;
  }

  /** Lets go of the world. It must not be queried again. */
  void retire() {
    retired = true;
    reader.stop();
    if (cellLists != null) {
      cellLists.stop();
    }
  }

  public List<Entity> within(double x, double y, double z, double radius, long except) {
    Hits hits = scratch().hits;
    Wanted wanted = scratch().wanted;
    wanted.except = storage.locations.get(except);
    locationsWithin(x, y, z, radius, wanted, hits);
    hits.flatten();
    long[] ids = new long[hits.size()];
    Arrays.setAll(ids, i -> storage.idAt(hits.get(i)));
    return new EntityList(ids);
  }

  public void within(double x, double y, double z, double radius, long except, FoundPoints into) {
    SearchScratch scratch = search(x, y, z, radius, ALL);
    int count = scratch.radiusSearch.hitCount;
    int[] slots = slotsOf(scratch, true);
    into.reset(count);
    for (int i = 0; i < count; i++) {
      int slot = slots[i];
      if (points.id(slot) != except) {
        into.add(points.id(slot), points.get(slot, 0), points.get(slot, 1), points.get(slot, 2));
      }
    }
    reader.restoreStrays(into);
  }

  public void locationsWithin(
      double x, double y, double z, double radius, Wanted wanted, Hits into) {
    if (!searchCellLists(x, y, z, radius, wanted, into)
        && !searchNeighbourLists(x, y, z, radius, wanted, into)) {
      searchPoints(x, y, z, radius, wanted, into);
    }
  }

  private void searchPoints(double x, double y, double z, double radius, Wanted wanted, Hits into) {
    SearchScratch scratch = search(x, y, z, radius, wanted.enough());
    int count = scratch.radiusSearch.hitCount;
    if (count >= wanted.enough()) {
      listFirstOfCrowd(scratch, wanted.except, into);
      return;
    }
    int[] slots = slotsOf(scratch, wanted.inOrder);
    long[] locations = into.room(count);
    for (int i = 0; i < count; i++) {
      locations[i] = storage.locations.get(points.id(slots[i]));
    }
    into.list(count, wanted.inOrder, wanted.except);
  }

  private void listFirstOfCrowd(SearchScratch scratch, long except, Hits into) {
    RadiusSearch search = scratch.radiusSearch;
    scratch.lowest.restart(search.radius, except == Locations.NOWHERE ? 0 : storage.idAt(except));
    search.work = 0;
    trees.search(search, scratch.lowest);
    scratch.waste += search.work;
    long[] locations = into.room(Hits.BLOCK);
    for (int i = 0; i < Hits.BLOCK; i++) {
      locations[i] = storage.locations.get(scratch.lowest.ids[i]);
    }
    into.list(Hits.BLOCK, true);
    into.markCut();
  }

  private int[] slotsOf(SearchScratch scratch, boolean inOrder) {
    RadiusSearch search = scratch.radiusSearch;
    return inOrder ? scratch.idSort.sort(search.slots, search.hitCount, points) : search.slots;
  }

  private boolean searchCellLists(
      double x, double y, double z, double radius, Wanted wanted, Hits into) {
    return cellLists != null
        && cellLists.suits(x, y, z, radius)
        && catchUp(cellLists)
        && cellLists.search((int) x, (int) y, (int) radius, wanted, scratch(), into);
  }

  private boolean searchNeighbourLists(
      double x, double y, double z, double radius, Wanted wanted, Hits into) {
    SearchScratch scratch = begin();
    NeighbourLists known = neighbourLists;
    if (known == null || known.radius != radius) {
      scratch.streak =
          scratch.streakRadius == radius && scratch.streakVersion == version
              ? scratch.streak + 1
              : 1;
      scratch.streakRadius = radius;
      scratch.streakVersion = version;
      if (scratch.streak == LEAST_STREAK + points.size / POINTS_PER_STREAK) {
        makeNeighbourLists(radius, scratch.idSort);
      }
      return false;
    }
    return z == 0
        && Double.isFinite(x)
        && Double.isFinite(y)
        && known.search(geometry.canonical(0, x), geometry.canonical(1, y), wanted, into);
  }

  /** While one thread makes them, the others go on searching the grid. */
  private void makeNeighbourLists(double radius, IdSort idSort) {
    if (!making.tryLock()) {
      return;
    }
    try {
      NeighbourLists known = neighbourLists;
      if (known == null || known.radius != radius) {
        NeighbourLists spare = outdated == null && pool.round() == 0 ? known : outdated;
        neighbourLists =
            NeighbourLists.of(points, geometry, radius, idSort, storage.locations, spare);
        outdated = null;
      }
    } finally {
      making.unlock();
    }
  }

  public boolean anyWithin(double x, double y, double z, double radius) {
    if (cellLists != null && radius < 1 && cellLists.suits(x, y, z, radius) && catchUp(cellLists)) {
      return cellLists.isTaken((int) x, (int) y);
    }
    return search(x, y, z, radius, 1).radiusSearch.hitCount > 0;
  }

  public long nearest(double x, double y, double z, long except) {
    SearchScratch scratch = begin();
    RadiusSearch search = scratch.radiusSearch;
    scratch.nearest.restart(except);
    if (search.centreOn(x, y, z) && !findNearestInGrid(search, scratch.nearest)) {
      trees.search(search, scratch.nearest);
    }
    scratch.waste += search.work;
    return scratch.nearest.id();
  }

  private boolean findNearestInGrid(RadiusSearch search, NearestSearch nearest) {
    for (int attempt = 0; attempt < NEAREST_TRIES && nearest.id() == 0; attempt++) {
      search.restart(grid.side() * (1 << attempt));
      if (!grid.search(search, NEAREST_CROWD)) {
        return false;
      }
      for (int i = 0; i < search.hitCount; i++) {
        nearest.offer(search, search.slots[i]);
      }
    }
    return nearest.id() != 0;
  }

  /** Leaves in the search all slots within the radius, or at least enough of them. */
  private SearchScratch search(double x, double y, double z, double radius, int enough) {
    SearchScratch scratch = begin();
    RadiusSearch search = scratch.radiusSearch;
    if (search.centreOn(x, y, z) && radius >= 0) {
      search.restart(radius);
      if (!grid.search(search, enough) && search.hitCount < enough) {
        search.restart(radius);
        trees.search(search, enough);
      }
      scratch.waste += search.work - search.hitCount;
    }
    return scratch;
  }

  /** Catches up with the world, and returns what this thread searches with. */
  private SearchScratch begin() {
    long round = pool.round();
    if (round == 0) {
      catchUp();
      return own;
    }
    if (caughtUpInRound != round) {
      // One lock for all indexes, as they attach their subscriptions to the same tables.
      synchronized (pool) {
        if (caughtUpInRound != round) {
          catchUp();
          caughtUpInRound = round;
        }
      }
    }
    return scratch();
  }

  private SearchScratch scratch() {
    return pool.round() != 0 && Thread.currentThread() instanceof WorkerPool.Worker helper
        ? helper.scratch(this, newSearch)
        : own;
  }

  /** Catches up with the world, and tells whether the cell lists can answer. */
  private boolean catchUp(CellLists cells) {
    long round = pool.round();
    if (round == 0) {
      return cells.catchUp();
    }
    if (cellListsCaughtUpInRound != round) {
      synchronized (pool) {
        if (cellListsCaughtUpInRound != round) {
          cellListsAnswer = cells.catchUp();
          cellListsCaughtUpInRound = round;
        }
      }
    }
    return cellListsAnswer;
  }

  private void catchUp() {
    int touched = reader.poll();
    if (touched != 0) {
      version++;
      if (neighbourLists != null || outdated != null) {
        outdated = neighbourLists;
        neighbourLists = null;
      }
    }
    if (touched < 0
        || touched > points.capacity() - points.size
        || (changed && own.waste > (long) WASTE_PER_POINT * (points.size + SPARE_SLOTS))) {
      sortAfresh();
    } else if (touched > 0) {
      reader.readTouched(points);
      grid.catchUp();
      changed = true;
    }
  }

  private void sortAfresh() {
    reader.readAll(unsorted);
    points.reset(unsorted.size + unsorted.size / 2 + SPARE_SLOTS);
    grid.sort(unsorted);
    trees.clear();
    changed = false;
    own.waste = 0;
  }
}
