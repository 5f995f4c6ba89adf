package dev.orrery.ecs;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a space and its narrowed parts share: an index for each filter that they were asked by. */
final class SpaceIndexes {
  static final int MAX_INDEXES = 256;

  final Engine engine;
  final VectorPath path;
  final Geometry geometry;

  private final Map<Filter, SpaceIndex> byFilter = new LinkedHashMap<>(16, 0.75f, true);
  private boolean closed;

  SpaceIndexes(Engine engine, VectorPath path, Geometry geometry) {
    this.engine = engine;
    this.path = path;
    this.geometry = geometry;
  }

  synchronized SpaceIndex of(Filter filter) {
    SpaceIndex index = byFilter.get(filter);
    if (index == null) {
      // No index is retired while another thread may be searching it.
      while (byFilter.size() >= MAX_INDEXES && engine.crew.round() == 0) {
        Iterator<SpaceIndex> oldestFirst = byFilter.values().iterator();
        oldestFirst.next().retire();
        oldestFirst.remove();
      }
      Filter placed = filter.andWith(List.of(path.component()));
      index = new SpaceIndex(engine, () -> new PointFeed(engine, path, placed, geometry), geometry);
      byFilter.put(filter, index);
    }
    return index;
  }

  void checkSearchable() {
    Lane lane = engine.guard.lane();
    if (lane != null) {
      lane.checkSearch(path.foldedComponent, path.component());
    }
  }

  Vec3 positionOf(Entity entity) {
    checkSearchable();
    int row = Locations.row(engine.locate(entity, path.text));
    VectorPath.Target target = path.resolve();
    Column column = target == null ? null : engine.column(entity.id(), target.definition());
    if (target == null || column == null) {
      throw new WorldException(
          WorldException.Kind.NOT_FOUND,
          "Cannot search around %s: it has no %s. Search around a point instead."
              .formatted(entity, path.component()));
    }
    return new Vec3(
        target.read(column, row, 0), target.read(column, row, 1), target.read(column, row, 2));
  }

  boolean isClosed() {
    return closed;
  }

  void close() {
    closed = true;
    byFilter.values().forEach(SpaceIndex::retire);
    byFilter.clear();
  }
}
