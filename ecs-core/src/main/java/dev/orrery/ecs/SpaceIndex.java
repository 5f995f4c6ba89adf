package dev.orrery.ecs;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Searches the positions of the entities that match one filter.
 *
 * <p>Each query first catches up with the world: a few changes strike out slots and add new ones,
 * and many cause a fresh sort. It then tries the grid, which gives up where the points are too
 * uneven for it. The forest serves such queries. Once searches have spent on slots that they did
 * not want what a fresh sort costs many times over, and points have changed, they are sorted
 * afresh.
 *
 * <p>Two more layouts find locations alone. A grid's {@link Lattice} follows the world by itself,
 * so only what is searched is kept up. {@link Vicinities} are made once many searches of one radius
 * have met the same points.
 *
 * <p>So the layout depends on what was asked before. No answer does: each is a set that the
 * positions alone decide, given in id order.
 *
 * <p>While several threads are in the world, no position that one may search changes. The first to
 * search catches up, and then all only read.
 */
final class SpaceIndex {
  private static final int SPARE_SLOTS = 32;
  private static final int WASTE_PER_POINT = 128;
  private static final int POINTS_PER_STREAK = 32;
  private static final int LEAST_STREAK = 4;
  private static final int ALL = Integer.MAX_VALUE;

  // How far the grid is searched for the nearest: these many growing balls, of at most such a
  // crowd.
  private static final int NEAREST_TRIES = 3;
  private static final int NEAREST_CROWD = 64;

  private final PointFeed feed;
  private final Points unsorted = new Points();
  private final Points points = new Points();
  private final PointGrid grid;
  private final PointForest forest = new PointForest(points);
  private final @Nullable Lattice lattice;
  private final Geometry geometry;
  private final Crew crew;
  private final Storage storage;
  private final Supplier<Search> newSearch;
  private final Search own;

  private boolean changed;
  private boolean retired;
  private volatile long caughtUpInRound;
  private volatile long latticeCaughtUpInRound;
  private boolean latticeAnswers;
  private volatile @Nullable Vicinities vicinities;

  /**
   * The last vicinities, which no thread reads any more. Until the next change, others may take
   * their arrays.
   */
  private @Nullable Vicinities outdated;

  /** Grows whenever the points change. */
  private long version;

  SpaceIndex(Engine engine, Supplier<PointFeed> feeds, Geometry geometry) {
    this.crew = engine.crew;
    this.storage = engine.storage;
    this.geometry = geometry;
    this.feed = feeds.get();
    this.lattice = Lattice.of(feeds.get(), geometry);
    this.grid = new PointGrid(points, geometry);
    this.newSearch = () -> new Search(points, geometry);
    this.own = newSearch.get();
  }

  boolean isRetired() {
    return retired;
  }

  /** Lets go of the world. It must not be queried again. */
  void retire() {
    retired = true;
    feed.stop();
    if (lattice != null) {
      lattice.stop();
    }
  }

  List<Entity> within(double x, double y, double z, double radius, long except) {
    Hits hits = scratch().hits;
    long skipped = storage.locations.get(except);
    if (searchLattice(x, y, z, radius, skipped, true, hits)
        || searchVicinities(x, y, z, radius, skipped, hits)) {
      long[] ids = new long[hits.size()];
      Arrays.setAll(ids, i -> storage.idAt(hits.locations()[i]));
      return new EntityList(ids);
    }
    Neighbours spare = scratch().spare;
    within(x, y, z, radius, except, spare);
    return spare.toList();
  }

  void within(double x, double y, double z, double radius, long except, Neighbours into) {
    Search search = search(x, y, z, radius, ALL);
    int count = search.ball.hitCount;
    int[] slots = slotsOf(search, true);
    into.reset(count);
    for (int i = 0; i < count; i++) {
      int slot = slots[i];
      if (points.id(slot) != except) {
        into.add(points.id(slot), points.get(slot, 0), points.get(slot, 1), points.get(slot, 2));
      }
    }
    feed.restoreStrays(into);
  }

  void locationsWithin(
      double x, double y, double z, double radius, long except, boolean inOrder, Hits into) {
    if (!searchLattice(x, y, z, radius, except, inOrder, into)
        && !searchVicinities(x, y, z, radius, except, into)) {
      Search search = search(x, y, z, radius, ALL);
      int count = search.ball.hitCount;
      int[] slots = slotsOf(search, inOrder);
      long[] locations = into.room(count);
      for (int i = 0; i < count; i++) {
        locations[i] = storage.locations.get(points.id(slots[i]));
      }
      into.resize(count, except);
    }
  }

  private int[] slotsOf(Search search, boolean inOrder) {
    Ball ball = search.ball;
    return inOrder ? search.idSort.sort(ball.slots, ball.hitCount, points) : ball.slots;
  }

  private boolean searchLattice(
      double x, double y, double z, double radius, long except, boolean inOrder, Hits into) {
    if (lattice == null || !lattice.suits(x, y, z, radius) || !catchUp(lattice)) {
      return false;
    }
    int column = (int) x;
    int row = (int) y;
    if (!lattice.searchUnshared(column, row, (int) radius, except, inOrder, into)) {
      lattice.search(column, row, (int) radius, except, inOrder, scratch(), into);
    }
    return true;
  }

  private boolean searchVicinities(
      double x, double y, double z, double radius, long except, Hits into) {
    Search search = begin();
    Vicinities known = vicinities;
    if (known == null || known.radius != radius) {
      search.streak =
          search.streakRadius == radius && search.streakVersion == version ? search.streak + 1 : 1;
      search.streakRadius = radius;
      search.streakVersion = version;
      if (search.streak == LEAST_STREAK + points.size / POINTS_PER_STREAK) {
        makeVicinities(radius, search.idSort);
      }
      return false;
    }
    return z == 0
        && Double.isFinite(x)
        && Double.isFinite(y)
        && known.search(geometry.canonical(0, x), geometry.canonical(1, y), except, into);
  }

  private synchronized void makeVicinities(double radius, IdSort idSort) {
    Vicinities known = vicinities;
    if (known == null || known.radius != radius) {
      Vicinities spare = outdated == null && crew.round() == 0 ? known : outdated;
      vicinities = Vicinities.of(points, geometry, radius, idSort, storage.locations, spare);
      outdated = null;
    }
  }

  boolean anyWithin(double x, double y, double z, double radius) {
    if (lattice != null && radius < 1 && lattice.suits(x, y, z, radius) && catchUp(lattice)) {
      return lattice.isTaken((int) x, (int) y);
    }
    return search(x, y, z, radius, 1).ball.hitCount > 0;
  }

  long nearest(double x, double y, double z, long except) {
    Search search = begin();
    Ball ball = search.ball;
    search.nearest.restart(except);
    if (ball.centreOn(x, y, z) && !findNearestInGrid(ball, search.nearest)) {
      forest.search(ball, search.nearest);
    }
    search.waste += ball.work;
    return search.nearest.id();
  }

  private boolean findNearestInGrid(Ball ball, Nearest nearest) {
    for (int attempt = 0; attempt < NEAREST_TRIES && nearest.id() == 0; attempt++) {
      ball.restart(grid.side() * (1 << attempt));
      if (!grid.search(ball, NEAREST_CROWD)) {
        return false;
      }
      for (int i = 0; i < ball.hitCount; i++) {
        nearest.offer(ball, ball.slots[i]);
      }
    }
    return nearest.id() != 0;
  }

  /** Leaves in the ball all slots within the radius, or at least enough of them. */
  private Search search(double x, double y, double z, double radius, int enough) {
    Search search = begin();
    Ball ball = search.ball;
    if (ball.centreOn(x, y, z) && radius >= 0) {
      ball.restart(radius);
      if (!grid.search(ball, enough) && ball.hitCount < enough) {
        ball.restart(radius);
        forest.search(ball, enough);
      }
      search.waste += ball.work - ball.hitCount;
    }
    return search;
  }

  /** Catches up with the world, and returns what this thread searches with. */
  private Search begin() {
    long round = crew.round();
    if (round == 0) {
      catchUp();
      return own;
    }
    if (caughtUpInRound != round) {
      // One lock for all indexes, as they attach their watches to the same tables.
      synchronized (crew) {
        if (caughtUpInRound != round) {
          catchUp();
          caughtUpInRound = round;
        }
      }
    }
    return scratch();
  }

  private Search scratch() {
    return crew.round() != 0 && Thread.currentThread() instanceof Crew.Worker helper
        ? helper.scratch(this, newSearch)
        : own;
  }

  /** Catches up with the world, and tells whether the lattice can answer. */
  private boolean catchUp(Lattice cells) {
    long round = crew.round();
    if (round == 0) {
      return cells.catchUp();
    }
    if (latticeCaughtUpInRound != round) {
      synchronized (crew) {
        if (latticeCaughtUpInRound != round) {
          latticeAnswers = cells.catchUp();
          latticeCaughtUpInRound = round;
        }
      }
    }
    return latticeAnswers;
  }

  private void catchUp() {
    int touched = feed.poll();
    if (touched != 0) {
      version++;
      if (vicinities != null || outdated != null) {
        outdated = vicinities;
        vicinities = null;
      }
    }
    if (touched < 0
        || touched > points.capacity() - points.size
        || (changed && own.waste > (long) WASTE_PER_POINT * (points.size + SPARE_SLOTS))) {
      sortAfresh();
    } else if (touched > 0) {
      feed.readTouched(points);
      grid.catchUp();
      changed = true;
    }
  }

  private void sortAfresh() {
    feed.readAll(unsorted);
    points.reset(unsorted.size + unsorted.size / 2 + SPARE_SLOTS);
    grid.sort(unsorted);
    forest.clear();
    changed = false;
    own.waste = 0;
  }
}
