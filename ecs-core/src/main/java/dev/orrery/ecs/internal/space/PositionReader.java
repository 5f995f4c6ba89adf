package dev.orrery.ecs.internal.space;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Geometry;
import dev.orrery.ecs.internal.changes.ChangeReader;
import dev.orrery.ecs.internal.changes.Changes;
import dev.orrery.ecs.internal.changes.Subscription;
import dev.orrery.ecs.internal.collections.LongList;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.Filter;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.storage.Matches;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.storage.Table;
import dev.orrery.ecs.internal.values.Vectors;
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
 * again. The reader stops by itself once many entities have changed, or bulk writes have swept the
 * tables many times, with no query in between.
 */
final class PositionReader implements ChangeReader {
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

  private final Storage storage;
  private final Schema schema;
  private final Changes changes;
  private final VectorPath path;
  private final Matches matches;
  private final Geometry geometry;
  private final IdentityHashMap<Table, Subscription> subscriptions = new IdentityHashMap<>();
  private final double[] point = new double[Vectors.AXES];

  /** What is being followed; null while the reader is stopped. */
  private VectorPath.@Nullable Target target;

  private long[] touched = LongList.EMPTY;
  private int touchCount;
  private int population;
  private long sweptRows;
  private long tablesSeen;
  private long schemaSeen;

  /** Whether some position lies outside a wrapping space, and so differs from its point. */
  private boolean strays;

  PositionReader(
      Storage storage, Changes changes, VectorPath path, Filter filter, Geometry geometry) {
    this.storage = storage;
    this.schema = path.schema;
    this.changes = changes;
    this.path = path;
    this.matches = new Matches(storage, filter);
    this.geometry = geometry;
  }

  /** The entities that may have changed since the last call; -1 if all must be read again. */
  int poll() {
    if (target != null) {
      changes.catchUp(target.definition());
    }
    if (schemaSeen != schema.version()) {
      if (!Objects.equals(path.resolve(), target)) {
        stop();
      }
      schemaSeen = schema.version();
    }
    if (target != null && tablesSeen != storage.tables.version()) {
      followTables(target, true);
    }
    sweptRows = 0;
    return target == null ? -1 : touchCount;
  }

  /** False if the entity at this location is surely none of those that it reads. */
  boolean mayHold(long location) {
    return matches.isMatchAt(location);
  }

  /** About how many entities there are to read. */
  int count() {
    return matches.count();
  }

  /** Reads all positions, and follows them from now on. */
  void readAll(Sink into) {
    stop();
    target = path.resolve();
    schemaSeen = schema.version();
    strays = false;
    population = 0;
    if (target == null) {
      into.reset(0);
      return;
    }
    // What open bulk writes have written so far is read below, and must not count as a change.
    changes.catchUp(target.definition());
    followTables(target, false);
    List<Table> tables = matches.tables();
    for (Table table : tables) {
      population += subscriptions.containsKey(table) ? table.size : 0;
    }
    into.reset(population);
    for (Table table : tables) {
      Column column = requireNonNull(table.column(target.definition()));
      int rows = isFollowed(column) ? table.size : 0;
      for (int row = 0; row < rows; row++) {
        if (read(target, column, row)) {
          into.add(table.ids[row], Locations.pack(table, row), point);
        }
      }
    }
    if (storage.undo.isActive()) {
      storage.undo.push(this::stop);
    }
  }

  /** Brings the points of the touched entities up to date. There must be a free slot for each. */
  void readTouched(Sink into) {
    VectorPath.Target followed = requireNonNull(target);
    for (int i = 0; i < touchCount; i++) {
      long id = touched[i];
      long location = storage.locations.get(id);
      Column column = storage.column(id, followed.definition());
      boolean placed =
          column != null && isFollowed(column) && read(followed, column, Locations.row(location));
      into.move(id, location, placed ? point : null);
    }
    if (storage.undo.isActive()) {
      // An undo tells no reader, and may take back what was just read.
      long[] ids = Arrays.copyOf(touched, touchCount);
      storage.undo.push(() -> Arrays.stream(ids).forEach(this::entered));
    }
    touchCount = 0;
    changes.noteRead();
  }

  /** Replaces points that were wrapped with the positions that their entities really have. */
  void restoreStrays(FoundPoints neighbours) {
    for (int i = 0; strays && target != null && i < neighbours.size(); i++) {
      Column column = requireNonNull(storage.column(neighbours.id(i), target.definition()));
      int row = storage.rowOf(neighbours.id(i));
      neighbours.place(
          i, target.read(column, row, 0), target.read(column, row, 1), target.read(column, row, 2));
    }
  }

  void stop() {
    if (!subscriptions.isEmpty()) {
      subscriptions.values().forEach(Subscription::close);
      subscriptions.clear();
    }
    target = null;
    touchCount = 0;
  }

  @Override
  public void changing(Subscription subscription, int from, int to) {
    for (int row = from; row < to; row++) {
      entered(subscription.table.ids[row]);
    }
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

  /** Follows the tables that match now. The rows of those that are new may count as touched. */
  private void followTables(VectorPath.Target followed, boolean touchNew) {
    tablesSeen = storage.tables.version();
    IdentityHashMap<Table, Subscription> stale = new IdentityHashMap<>(subscriptions);
    List<Table> added = new ArrayList<>();
    for (Table table : matches.tables()) {
      if (stale.remove(table) == null && Filter.ALL.matches(table)) {
        Column[] columns = {requireNonNull(table.column(followed.definition()))};
        subscriptions.put(table, changes.subscribe(this, table, columns));
        added.add(table);
      }
    }
    stale.values().forEach(Subscription::close);
    stale.keySet().forEach(subscriptions::remove);
    // A bulk write that is open over a newly followed table must begin to report.
    changes.catchUp(followed.definition());
    if (touchNew && !added.isEmpty()) {
      // An undo may bring back rows that left those tables before anybody followed them.
      storage.undo.push(this::stop);
    }
    for (Table table : added) {
      for (int row = 0; touchNew && row < table.size; row++) {
        entered(table.ids[row]);
      }
    }
  }

  private boolean isFollowed(Column column) {
    return Subscription.isReadBy(column, this);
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
