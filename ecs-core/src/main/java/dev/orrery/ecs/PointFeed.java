package dev.orrery.ecs;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads the positions of the entities that match a filter: all of them, and then those that change.
 *
 * <p>Following changes slows every write, so it goes on only while it is cheaper than reading all
 * again. The feed stops by itself once many entities have changed, or bulk writes have swept the
 * tables many times, with no query in between.
 */
final class PointFeed implements Watch.Listener {
  /** What the positions are read into. */
  interface Sink {
    /** Empties it, and makes room for this many. */
    void reset(int room);

    void add(long id, long location, double[] point);

    /** An entity that it may or may not hold is now here, or with null nowhere. */
    void move(long id, long location, double @Nullable [] point);
  }

  private static final int SPARE_TOUCHES = 16;
  private static final int SWEEPS_PER_READING = 16;

  private final Engine engine;
  private final VectorPath path;
  private final Selection selection;
  private final Geometry geometry;
  private final IdentityHashMap<Table, Watch> watches = new IdentityHashMap<>();
  private final double[] point = new double[Geometry.AXES];

  /** What is being followed; null while the feed is stopped. */
  private VectorPath.@Nullable Target target;

  private long[] touched = EntityList.NO_IDS;
  private int touchCount;
  private int population;
  private long sweptRows;
  private long tablesSeen;
  private long schemaSeen;

  /** Whether some position lies outside a wrapping space, and so differs from its point. */
  private boolean strays;

  PointFeed(Engine engine, VectorPath path, Filter filter, Geometry geometry) {
    this.engine = engine;
    this.path = path;
    this.selection = new Selection(engine, filter, List.of(), null);
    this.geometry = geometry;
  }

  /** The entities that may have changed since the last call; -1 if all must be read again. */
  int poll() {
    if (engine.chunk != null) {
      Chunk.settleOpen(engine);
    }
    if (schemaSeen != engine.schema.version) {
      if (!Objects.equals(path.resolve(), target)) {
        stop();
      }
      schemaSeen = engine.schema.version;
    }
    if (target != null && tablesSeen != engine.storage.tables.version()) {
      watchTables(target, true);
    }
    sweptRows = 0;
    return target == null ? -1 : touchCount;
  }

  /** About how many entities there are to read. */
  int count() {
    int count = 0;
    for (Table table : selection.tables()) {
      count += table.size;
    }
    return count;
  }

  /** Reads all positions, and follows them from now on. */
  void readAll(Sink into) {
    stop();
    target = path.resolve();
    schemaSeen = engine.schema.version;
    strays = false;
    population = 0;
    if (target == null) {
      into.reset(0);
      return;
    }
    watchTables(target, false);
    List<Table> tables = selection.tables();
    for (Table table : tables) {
      population += watches.containsKey(table) ? table.size : 0;
    }
    into.reset(population);
    for (Table table : tables) {
      Column column = requireNonNull(table.column(target.definition()));
      int rows = isWatched(column) ? table.size : 0;
      for (int row = 0; row < rows; row++) {
        if (read(target, column, row)) {
          into.add(table.ids[row], Locations.pack(table, row), point);
        }
      }
    }
    if (engine.storage.undo.isActive()) {
      engine.storage.undo.push(this::stop);
    }
  }

  /** Brings the points of the touched entities up to date. There must be a free slot for each. */
  void readTouched(Sink into) {
    VectorPath.Target followed = requireNonNull(target);
    for (int i = 0; i < touchCount; i++) {
      long id = touched[i];
      long location = engine.storage.locations.get(id);
      Column column = engine.column(id, followed.definition());
      boolean placed =
          column != null && isWatched(column) && read(followed, column, Locations.row(location));
      into.move(id, location, placed ? point : null);
    }
    if (engine.storage.undo.isActive()) {
      // An undo tells no listener, and may take back what was just read.
      long[] ids = Arrays.copyOf(touched, touchCount);
      engine.storage.undo.push(() -> Arrays.stream(ids).forEach(this::entered));
    }
    touchCount = 0;
  }

  /** Replaces points that were wrapped with the positions that their entities really have. */
  void restoreStrays(Neighbours neighbours) {
    for (int i = 0; strays && target != null && i < neighbours.size(); i++) {
      Column column = requireNonNull(engine.column(neighbours.id(i), target.definition()));
      int row = Locations.row(engine.storage.locations.get(neighbours.id(i)));
      neighbours.place(
          i, target.read(column, row, 0), target.read(column, row, 1), target.read(column, row, 2));
    }
  }

  void stop() {
    if (!watches.isEmpty()) {
      watches.values().forEach(Watch::detach);
      watches.clear();
    }
    target = null;
    touchCount = 0;
  }

  @Override
  public void remember(Watch watch, int row) {
    entered(watch.table.ids[row]);
  }

  @Override
  public void entered(long id) {
    if (target == null) {
      return;
    }
    if (touchCount > population / 4 + SPARE_TOUCHES) {
      stop();
      return;
    }
    if (touchCount == touched.length) {
      touched = Arrays.copyOf(touched, Math.max(SPARE_TOUCHES, touchCount * 2));
    }
    touched[touchCount++] = id;
  }

  @Override
  public void shifted(long id) {
    entered(id);
  }

  @Override
  public void swept(int rows) {
    sweptRows += rows;
    if (sweptRows > (long) SWEEPS_PER_READING * population) {
      stop();
    }
  }

  /** Watches the tables that match now. The rows of those that are new may count as touched. */
  private void watchTables(VectorPath.Target followed, boolean touchNew) {
    tablesSeen = engine.storage.tables.version();
    IdentityHashMap<Table, Watch> stale = new IdentityHashMap<>(watches);
    List<Table> added = new ArrayList<>();
    for (Table table : selection.tables()) {
      if (stale.remove(table) == null && Filter.ALL.matches(table)) {
        Column[] columns = {requireNonNull(table.column(followed.definition()))};
        Watch watch = new Watch(this, table, columns);
        watch.attach();
        watches.put(table, watch);
        added.add(table);
      }
    }
    stale.values().forEach(Watch::detach);
    stale.keySet().forEach(watches::remove);
    // A chunk that is open over a newly watched table must begin to track its writes.
    Chunk.settleOpen(engine);
    if (touchNew && !added.isEmpty()) {
      // An undo may bring back rows that left those tables before anybody watched.
      engine.storage.undo.push(this::stop);
    }
    for (Table table : added) {
      for (int row = 0; touchNew && row < table.size; row++) {
        entered(table.ids[row]);
      }
    }
  }

  private boolean isWatched(Column column) {
    for (Watch watch : column.watches) {
      if (watch.watcher == this) {
        return true;
      }
    }
    return false;
  }

  /** Reads a row into {@link #point}; false if its position is not finite. */
  private boolean read(VectorPath.Target from, Column column, int row) {
    return take(0, from.read(column, row, 0))
        && take(1, from.read(column, row, 1))
        && take(2, from.read(column, row, 2));
  }

  private boolean take(int axis, double value) {
    if (!Double.isFinite(value)) {
      return false;
    }
    point[axis] = geometry.canonical(axis, value);
    if (point[axis] != value) {
      strays = true;
    }
    return true;
  }
}
