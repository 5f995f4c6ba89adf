package dev.orrery.ecs.internal.space;

import static dev.orrery.ecs.internal.values.Vectors.AXES;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Entities with their coordinates, a slot each. A point never moves: its slot is struck out and it
 * gets a new one at the end, so whatever was worked out about the earlier slots stays true.
 */
final class Points implements PositionReader.Sink {
  static final int NONE = -1;

  /** The numbers in a slot: x, y, z and the id, which a double holds exactly. */
  static final int STRIDE = 4;

  /**
   * One array, so that a hit costs one cache miss. A struck slot's x is NaN, which is near nothing.
   */
  double[] data = {};

  int size;

  // No id lies outside these.
  long leastId;
  long mostId;

  /** Open addressing from an id to its latest slot, for the first {@link #mapped} slots. */
  private int[] slotsById = {};

  private int mapped;

  int capacity() {
    return data.length / STRIDE;
  }

  double get(int slot, int axis) {
    return data[slot * STRIDE + axis];
  }

  long id(int slot) {
    return (long) data[slot * STRIDE + AXES];
  }

  @Override
  public void reset(int room) {
    size = 0;
    mapped = 0;
    leastId = Long.MAX_VALUE;
    mostId = 0;
    if (room > capacity() || room < capacity() / 4) {
      data = new double[(room + room / 8) * STRIDE];
    }
  }

  @Override
  public void add(long id, long location, double[] point) {
    int at = size++ * STRIDE;
    data[at] = point[0];
    data[at + 1] = point[1];
    data[at + 2] = point[2];
    data[at + AXES] = (double) id;
    leastId = Math.min(leastId, id);
    mostId = Math.max(mostId, id);
  }

  void copy(Points source, int from, int to) {
    for (int i = 0; i < STRIDE; i++) {
      data[to * STRIDE + i] = source.data[from * STRIDE + i];
    }
  }

  /** Every slot of the source has been copied here, in some order. */
  void copied(Points source) {
    size = source.size;
    leastId = source.leastId;
    mostId = source.mostId;
  }

  @Override
  public void move(long id, long location, double @Nullable [] point) {
    int slot = slotOf(id);
    if (slot != NONE) {
      if (point != null
          && Arrays.equals(data, slot * STRIDE, slot * STRIDE + AXES, point, 0, AXES)) {
        return;
      }
      data[slot * STRIDE] = Double.NaN;
    }
    if (point != null) {
      add(id, location, point);
    }
  }

  boolean isStruck(int slot) {
    return Double.isNaN(get(slot, 0));
  }

  /** The latest slot of an entity, or {@link #NONE}. Only single moves need the map behind it. */
  private int slotOf(long id) {
    if (mapped == 0) {
      int length = Integer.highestOneBit(capacity() + capacity() / 2) * 2;
      slotsById = slotsById.length == length ? slotsById : new int[length];
      Arrays.fill(slotsById, NONE);
    }
    for (; mapped < size; mapped++) {
      slotsById[find(id(mapped))] = mapped;
    }
    return slotsById[find(id)];
  }

  private int find(long id) {
    int mask = slotsById.length - 1;
    int at = (int) ((id * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(mask));
    while (slotsById[at] != NONE && id(slotsById[at]) != id) {
      at = (at + 1) & mask;
    }
    return at;
  }
}
