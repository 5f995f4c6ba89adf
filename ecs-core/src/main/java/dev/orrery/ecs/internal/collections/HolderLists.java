package dev.orrery.ecs.internal.collections;

/**
 * For each target, its holders in order. A holder has one target. It makes no object for either.
 */
public final class HolderLists {
  private final IdMap firsts = new IdMap();
  private final IdMap counts = new IdMap();
  private final IdMap nexts = new IdMap();
  private final IdMap previouses = new IdMap();

  public boolean isEmpty() {
    return counts.size() == 0;
  }

  public int count(long target) {
    return (int) counts.get(target);
  }

  /** In id order. */
  public long[] targets() {
    return counts.ids();
  }

  public long[] holders(long target) {
    int count = count(target);
    if (count == 0) {
      return LongList.EMPTY;
    }
    long[] holders = new long[count];
    holders[0] = firsts.get(target);
    for (int i = 1; i < count; i++) {
      holders[i] = nexts.get(holders[i - 1]);
    }
    return holders;
  }

  /** The holder at an index; 0 if there is none. */
  public long holder(long target, int index) {
    if (index < 0 || index >= count(target)) {
      return 0;
    }
    long holder = firsts.get(target);
    for (int i = 0; i < index; i++) {
      holder = nexts.get(holder);
    }
    return holder;
  }

  /** Puts the holder before the holder {@code next}, or last if that is 0. */
  public void add(long holder, long target, long next) {
    long first = firsts.get(target);
    if (first == next) {
      firsts.put(target, holder);
    }
    long after = first == 0 ? holder : next == 0 ? first : next;
    long before = first == 0 ? holder : previouses.put(after, holder);
    nexts.put(before, holder);
    nexts.put(holder, after);
    previouses.put(holder, before);
    counts.put(target, counts.get(target) + 1);
  }

  /** Takes a holder out, and returns the one that came after it; 0 if it was the last. */
  public long remove(long holder, long target) {
    long after = nexts.remove(holder);
    long before = previouses.remove(holder);
    if (after == holder) {
      firsts.remove(target);
      counts.remove(target);
      return 0;
    }
    nexts.put(before, after);
    previouses.put(after, before);
    counts.put(target, counts.get(target) - 1);
    long first = firsts.get(target);
    if (first == holder) {
      firsts.put(target, after);
    }
    return after == first ? 0 : after;
  }
}
