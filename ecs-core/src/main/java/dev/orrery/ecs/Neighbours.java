package dev.orrery.ecs;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * A reusable buffer for the result of a radius query: entities in id order, each with the position
 * that it had then. Only the next query into this buffer changes it, so keep one for each level of
 * nested queries. It grows to the largest result, and then allocates no more.
 */
public final class Neighbours {
  private long[] ids = EntityList.NO_IDS;
  private double[] positions = {};
  private int size;

  /** An empty buffer, for use with any space. */
  public Neighbours() {}

  /** The number of entities. */
  public int size() {
    return size;
  }

  /** The id of the entity at an index. */
  public long id(int index) {
    return ids[Objects.checkIndex(index, size)];
  }

  /** The x of the entity at an index. */
  public double x(int index) {
    return coordinate(index, 0);
  }

  /** The y of the entity at an index. */
  public double y(int index) {
    return coordinate(index, 1);
  }

  /** The z of the entity at an index; 0 for a vec2. */
  public double z(int index) {
    return coordinate(index, 2);
  }

  /** An immutable copy of the entities. */
  public List<Entity> toList() {
    return new EntityList(Arrays.copyOf(ids, size));
  }

  private double coordinate(int index, int axis) {
    return positions[Objects.checkIndex(index, size) * Geometry.AXES + axis];
  }

  /** Empties it, and makes room for this many. */
  void reset(int room) {
    size = 0;
    if (room > ids.length) {
      ids = new long[Math.max(room, Math.max(16, ids.length + ids.length / 2))];
      positions = new double[ids.length * Geometry.AXES];
    }
  }

  void add(long id, double x, double y, double z) {
    ids[size] = id;
    place(size++, x, y, z);
  }

  void place(int index, double x, double y, double z) {
    positions[index * Geometry.AXES] = x;
    positions[index * Geometry.AXES + 1] = y;
    positions[index * Geometry.AXES + 2] = z;
  }
}
