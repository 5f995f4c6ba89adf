package dev.orrery.ecs.internal.space;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Geometry;
import dev.orrery.ecs.Vec3;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.changes.Changes;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.Filter;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.storage.Matches;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.threads.ParallelScope;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.threads.WorkerPool;
import dev.orrery.ecs.internal.writes.Entities;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/** What a space and its narrowed parts share: an index for each filter that they were asked by. */
public final class SpaceIndexes {
  public static final int MAX_INDEXES = 256;

  /** About what an index takes for each entity, in its usual layouts. */
  private static final int BYTES_PER_POINT = 100;

  public final VectorPath path;
  public final Geometry geometry;
  private final ThreadGuard guard;
  private final WorkerPool pool;
  private final Storage storage;
  private final Changes changes;
  private final Entities entities;

  private final Map<Filter, SpaceIndex> byFilter = new LinkedHashMap<>(16, 0.75f, true);
  private LongConsumer beforeIndexing = bytes -> {};
  private boolean closed;

  public SpaceIndexes(
      ThreadGuard guard,
      WorkerPool pool,
      Storage storage,
      Changes changes,
      Entities entities,
      VectorPath path,
      Geometry geometry) {
    this.guard = guard;
    this.pool = pool;
    this.storage = storage;
    this.changes = changes;
    this.entities = entities;
    this.path = path;
    this.geometry = geometry;
  }

  synchronized SpaceIndex of(Filter filter) {
    SpaceIndex index = byFilter.get(filter);
    if (index == null) {
      // No index is retired while another thread may be searching it.
      while (byFilter.size() >= MAX_INDEXES && !pool.isSharing()) {
        Iterator<SpaceIndex> oldestFirst = byFilter.values().iterator();
        oldestFirst.next().retire();
        oldestFirst.remove();
      }
      Filter placed = filter.andWith(List.of(path.component()));
      beforeIndexing.accept((long) BYTES_PER_POINT * new Matches(storage, placed).count());
      index =
          new SpaceIndex(
              storage,
              pool,
              () -> new PositionReader(storage, changes, path, placed, geometry),
              geometry);
      byFilter.put(filter, index);
    }
    return index;
  }

  void checkSearchable() {
    ParallelScope scope = guard.scope();
    if (scope != null) {
      scope.checkSearch(path.foldedComponent, path.component());
    }
  }

  public Vec3 positionOf(Entity entity) {
    checkSearchable();
    int row = Locations.row(entities.locate(entity.id(), path.text));
    VectorPath.Target target = path.resolve();
    Column column = target == null ? null : storage.column(entity.id(), target.definition());
    if (target == null || column == null) {
      throw new WorldException(
          WorldException.Kind.NOT_FOUND,
          "Cannot search around %s: it has no %s. Search around a point instead."
              .formatted(entity, path.component()));
    }
    return new Vec3(
        target.read(column, row, 0), target.read(column, row, 1), target.read(column, row, 2));
  }

  /** One axis of the position of the entity at a location, which has one. */
  public double coordinate(long location, int axis) {
    VectorPath.Target target = requireNonNull(path.resolve());
    return target.read(
        requireNonNull(storage.tables.at(location).column(target.definition())),
        Locations.row(location),
        axis);
  }

  boolean isClosed() {
    return closed;
  }

  void checkMayClose() {
    guard.checkAlone("close a space");
  }

  /** Tells a listener about how many bytes each new index will take. It may refuse by throwing. */
  public void beforeIndexing(LongConsumer listener) {
    beforeIndexing = listener;
  }

  void close() {
    closed = true;
    dropAll();
  }

  /** Frees every index. Those that are still needed are made again by their next search. */
  public void dropAll() {
    byFilter.values().forEach(SpaceIndex::retire);
    byFilter.clear();
  }
}
