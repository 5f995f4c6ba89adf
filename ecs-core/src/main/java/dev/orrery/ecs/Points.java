package dev.orrery.ecs;

import static dev.orrery.ecs.Geometry.AXES;

import java.util.Arrays;

/**
 * Entities with their coordinates, a slot each. A point never moves: its slot is struck out and it
 * gets a new one at the end, so whatever was worked out about the earlier slots stays true.
 */
final class Points {
  static final int NONE = -1;

  long[] ids = EntityList.NO_IDS;

  /** The x, y and z of each slot. The x of a struck slot is NaN, which no search accepts. */
  double[] coordinates = {};

  int size;

  /** Open addressing from an id to its latest slot, for the first {@link #mapped} slots. */
  private int[] slotsById = {};

  private int mapped;

  double get(int slot, int axis) {
    return coordinates[slot * AXES + axis];
  }

  /** Empties it, and makes room for this many. */
  void reset(int room) {
    size = 0;
    mapped = 0;
    if (room > ids.length || room < ids.length / 4) {
      coordinates = new double[(room + room / 8) * AXES];
      ids = new long[room + room / 8];
    }
  }

  void add(long id, double x, double y, double z) {
    set(size++, id, x, y, z);
  }

  void set(int slot, long id, double x, double y, double z) {
    ids[slot] = id;
    coordinates[slot * AXES] = x;
    coordinates[slot * AXES + 1] = y;
    coordinates[slot * AXES + 2] = z;
  }

  void strike(int slot) {
    coordinates[slot * AXES] = Double.NaN;
  }

  boolean isStruck(int slot) {
    return Double.isNaN(get(slot, 0));
  }

  /** The latest slot of an entity, or {@link #NONE}. Only single moves need the map behind it. */
  int slotOf(long id) {
    if (mapped == 0) {
      int length = Integer.highestOneBit(ids.length + ids.length / 2) * 2;
      slotsById = slotsById.length == length ? slotsById : new int[length];
      Arrays.fill(slotsById, NONE);
    }
    for (; mapped < size; mapped++) {
      slotsById[find(ids[mapped])] = mapped;
    }
    return slotsById[find(id)];
  }

  private int find(long id) {
    int mask = slotsById.length - 1;
    int at = (int) ((id * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(mask));
    while (slotsById[at] != NONE && ids[slotsById[at]] != id) {
      at = (at + 1) & mask;
    }
    return at;
  }
}
