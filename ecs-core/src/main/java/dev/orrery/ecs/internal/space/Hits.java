package dev.orrery.ecs.internal.space;

import dev.orrery.ecs.internal.collections.LongList;

/** A reusable buffer for the locations of the entities that a search finds. */
public final class Hits {
  private long[] locations = LongList.EMPTY;
  private int size;

  /** How many there are. */
  public int size() {
    return size;
  }

  /** The array that begins with them, until the next search. */
  public long[] locations() {
    return locations;
  }

  /** Lends room for this many, which {@link #resize} takes in. */
  long[] room(int count) {
    if (count > locations.length) {
      locations = new long[Math.max(16, count + count / 2)];
    }
    return locations;
  }

  void resize(int count) {
    size = count;
  }

  /** Takes in so many, in their order, except for one that may be among them. */
  void resize(int count, long except) {
    long[] all = locations;
    int at = 0;
    while (at < count && all[at] != except) {
      at++;
    }
    size = at < count ? count - 1 : count;
    if (at < size) {
      System.arraycopy(all, at + 1, all, at, size - at);
    }
  }
}
