package dev.orrery.ecs;

import dev.orrery.ecs.internal.Internal;
import dev.orrery.ecs.internal.access.IndexMemory;
import dev.orrery.ecs.internal.access.LocationSearch;
import dev.orrery.ecs.internal.space.SpacePart;
import dev.orrery.ecs.internal.values.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers "who is near" over one vector of the entities, exactly as a full scan with {@link
 * Geometry#distance} would at that moment, in a system or an open query too.
 *
 * <p>Results are in id order. Hidden entities, and those whose position is not finite, are never
 * near anything. Nothing is near a point that is not finite, or within a negative or NaN radius. A
 * {@link Vec2} has a z of 0.
 *
 * <p>Writes pay for a space only while it is being queried. Every query throws {@link
 * WorldException} if the component exists and the path leads to no vec2 or vec3.
 */
public final class Space implements Registration {
  private static final long NOBODY = 0;

  private final SpacePart part;

  /** What the queries of its world have in common. */
  private final Query.Services services;

  Space(SpacePart part, Query.Services services) {
    this.part = part;
    this.services = services;
  }

  /** The path of the vector. */
  public String getPath() {
    return part.indexes.path.text;
  }

  /** How distances are measured. */
  public Geometry getGeometry() {
    return part.indexes.geometry;
  }

  /**
   * The part of this space that matches a query. Searching it costs nothing for the entities left
   * out. It need not be closed, and parts with equal filters share one index.
   */
  public Space among(Query<?> query) {
    if (!query.belongsTo(services)) {
      throw WorldException.invalid(
          "Cannot narrow the space of %s by a query of another world. Use one of its own world."
              .formatted(getPath()));
    }
    return new Space(part.among(query.lastingFilter("search among")), services);
  }

  /** The entities at most this far from a point. */
  public List<Entity> within(Vec2 centre, double radius) {
    return within(centre.x(), centre.y(), 0, radius, NOBODY);
  }

  /** The entities at most this far from a point. */
  public List<Entity> within(Vec3 centre, double radius) {
    return within(centre.x(), centre.y(), centre.z(), radius, NOBODY);
  }

  /**
   * The other entities at most this far from one.
   *
   * @throws WorldException if it is dead or has no position
   */
  public List<Entity> within(Entity centre, double radius) {
    Vec3 at = part.indexes.positionOf(centre);
    return within(at.x(), at.y(), at.z(), radius, centre.id());
  }

  private List<Entity> within(double x, double y, double z, double radius, long except) {
    return part.index().within(x, y, z, radius, except);
  }

  /**
   * Replaces the contents of a buffer with the entities at most this far from a point, without
   * allocating.
   *
   * @param except the id of an entity to leave out, or 0
   */
  public void within(double x, double y, double z, double radius, long except, Neighbours into) {
    part.index().within(x, y, z, radius, except, into.found);
  }

  /**
   * A new reusable search for the locations of the entities around a point.
   *
   * @hidden
   */
  @Internal
  public LocationSearch newLocationSearch() {
    return new LocationSearch(part);
  }

  /**
   * The memory that this space and its parts keep to search quickly.
   *
   * @hidden
   */
  @Internal
  public IndexMemory indexMemory() {
    return new IndexMemory(part.indexes);
  }

  /**
   * Whether any entity is at most this far from a point. It stops at the first and does not
   * allocate. With a radius of 0, it tells whether a cell of a grid is occupied.
   */
  public boolean anyWithin(double x, double y, double z, double radius) {
    return part.index().anyWithin(x, y, z, radius);
  }

  /** The entity nearest to a point, of several the one with the lowest id; null if none is. */
  public @Nullable Entity nearest(Vec2 point) {
    return Values.entity(nearest(point.x(), point.y(), 0, NOBODY));
  }

  /** The entity nearest to a point, of several the one with the lowest id; null if none is. */
  public @Nullable Entity nearest(Vec3 point) {
    return Values.entity(nearest(point.x(), point.y(), point.z(), NOBODY));
  }

  /**
   * The other entity nearest to one, of several the one with the lowest id; null if none is.
   *
   * @throws WorldException if it is dead or has no position
   */
  public @Nullable Entity nearest(Entity entity) {
    Vec3 at = part.indexes.positionOf(entity);
    return Values.entity(nearest(at.x(), at.y(), at.z(), entity.id()));
  }

  /**
   * The id of the entity nearest to a point, of several the lowest; 0 if none is. It does not
   * allocate.
   *
   * @param except the id of an entity to leave out, or 0
   */
  public long nearest(double x, double y, double z, long except) {
    return part.index().nearest(x, y, z, except);
  }

  /** Refuses further queries. Closing the whole space closes its parts and frees all indexes. */
  @Override
  public void close() {
    part.close();
  }
}
