package dev.orrery.ecs.internal.space;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.internal.collections.LongList;
import dev.orrery.ecs.internal.values.EntityList;
import dev.orrery.ecs.internal.values.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The entities that a radius search has found, each with the position that it had then. */
public final class FoundPoints {
  private long[] ids = LongList.EMPTY;
  private double[] positions = {};
  private int size;

  public int size() {
    return size;
  }

  public long id(int index) {
    return ids[Objects.checkIndex(index, size)];
  }

  public List<Entity> toList() {
    return new EntityList(Arrays.copyOf(ids, size));
  }

  public double coordinate(int index, int axis) {
    return positions[Objects.checkIndex(index, size) * Vectors.AXES + axis];
  }

  /** Empties it, and makes room for this many. */
  void reset(int room) {
    size = 0;
    if (room > ids.length) {
      ids = new long[Math.max(room, Math.max(16, ids.length + ids.length / 2))];
      positions = new double[ids.length * Vectors.AXES];
    }
  }

  void add(long id, double x, double y, double z) {
    ids[size] = id;
    place(size++, x, y, z);
  }

  void place(int index, double x, double y, double z) {
    positions[index * Vectors.AXES] = x;
    positions[index * Vectors.AXES + 1] = y;
    positions[index * Vectors.AXES + 2] = z;
  }
}
