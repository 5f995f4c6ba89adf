package dev.orrery.ecs;

/**
 * Finds an entity's table and row with one array read. The slot is {@code id & mask}, and holds the
 * full id for the check; an entity whose slot a newer one needs moves to an overflow map.
 */
final class Locations {
  static final long NOWHERE = LongMap.ABSENT;
  private static final int MIN_SLOTS = 16;

  private final LongMap overflow = new LongMap();
  private long[] slots = new long[2 * MIN_SLOTS];
  private int size;

  Locations() {
    // Slot 0 would otherwise answer for the id 0, which stands for "no entity".
    slots[1] = NOWHERE;
  }

  static int table(long location) {
    return (int) (location >>> 32);
  }

  static int row(long location) {
    return (int) location;
  }

  int size() {
    return size;
  }

  long get(long id) {
    int at = slot(id);
    return slots[at] == id ? slots[at + 1] : overflow.get(id);
  }

  /** Makes room for this many more entities at once. */
  void reserve(int more) {
    if (size + more > slots.length / 2) {
      resize(Integer.highestOneBit(size + more - 1) * 2);
    }
  }

  void add(long id, Table table, int row) {
    reserve(1);
    size++;
    place(id, pack(table, row));
  }

  void move(long id, Table table, int row) {
    int at = slot(id);
    if (slots[at] == id) {
      slots[at + 1] = pack(table, row);
    } else {
      overflow.put(id, pack(table, row));
    }
  }

  void remove(long id) {
    int at = slot(id);
    if (slots[at] == id) {
      slots[at] = 0;
      slots[at + 1] = NOWHERE;
    } else {
      overflow.remove(id);
    }
    size--;
  }

  void trim() {
    if (slots.length > 2 * MIN_SLOTS && size < slots.length / 16) {
      resize(Math.max(MIN_SLOTS, Integer.highestOneBit(size) * 4));
    }
  }

  static long pack(Table table, int row) {
    return (long) table.number << 32 | row;
  }

  private int slot(long id) {
    return ((int) id << 1) & (slots.length - 2);
  }

  private void place(long id, long location) {
    int at = slot(id);
    if (slots[at] != 0) {
      overflow.put(slots[at], slots[at + 1]);
    }
    slots[at] = id;
    slots[at + 1] = location;
  }

  private void resize(int capacity) {
    long[] old = slots;
    slots = new long[2 * capacity];
    slots[1] = NOWHERE;
    for (long id : overflow.keys()) {
      if (slots[slot(id)] == 0) {
        place(id, overflow.get(id));
        overflow.remove(id);
      }
    }
    for (int at = 0; at < old.length; at += 2) {
      if (old[at] != 0) {
        place(old[at], old[at + 1]);
      }
    }
  }
}
