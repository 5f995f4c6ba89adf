package dev.orrery.ecs.internal.collections;

import java.util.Arrays;
import java.util.List;

/**
 * For each target, its holders in order. A holder has one target. Each list is a ring of nodes in
 * one array, with a head node for the target. Node 0 is the head of the empty list.
 */
public final class HolderLists {
  private static final int MIN_NODES = 64;

  /** For each target and each holder, its node. */
  private final IdMap heads = new IdMap();

  private final IdMap nodes = new IdMap();

  /** By node: the holder's id, or for a head how many holders it has. */
  private long[] values = new long[1];

  private int[] nexts = new int[1];
  private int[] previous = new int[1];
  private int used = 1;

  /** The first of the unused nodes, which are chained by their next; 0 if there is none. */
  private int free;

  public boolean isEmpty() {
    return heads.size() == 0;
  }

  /** In id order. */
  public long[] targets() {
    return heads.ids();
  }

  public int head(long target) {
    return (int) heads.get(target);
  }

  public int size(int head) {
    return (int) values[head];
  }

  public int next(int node) {
    return nexts[node];
  }

  public long holder(int node) {
    return values[node];
  }

  public int count(long target) {
    return size(head(target));
  }

  public long[] holders(long target) {
    int node = head(target);
    long[] holders = node == 0 ? LongList.EMPTY : new long[size(node)];
    for (int i = 0; i < holders.length; i++) {
      node = nexts[node];
      holders[i] = values[node];
    }
    return holders;
  }

  /** The holder at an index; 0 if there is none. */
  public long holder(long target, int index) {
    int node = head(target);
    if (index < 0 || index >= size(node)) {
      return 0;
    }
    for (int i = 0; i <= index; i++) {
      node = nexts[node];
    }
    return values[node];
  }

  /** Puts the holder before the holder {@code next}, or last if that is 0. */
  public void add(long holder, long target, long next) {
    int head = head(target);
    if (head == 0) {
      head = newRing(0);
      heads.put(target, head);
    }
    int node = newRing(holder);
    nodes.put(holder, node);
    int after = next == 0 ? head : (int) nodes.get(next);
    join(previous[after], node);
    join(node, after);
    values[head]++;
  }

  /** Takes a holder out, and returns the one that came after it; 0 if it was the last. */
  public long remove(long holder, long target) {
    int head = head(target);
    int node = (int) nodes.remove(holder);
    long after = nexts[node] == head ? 0 : values[nexts[node]];
    join(previous[node], nexts[node]);
    release(node);
    if (--values[head] == 0) {
      heads.remove(target);
      release(head);
    }
    if (used > MIN_NODES && 8L * (nodes.size() + heads.size()) < used) {
      compact();
    }
    return after;
  }

  private void join(int before, int after) {
    nexts[before] = after;
    previous[after] = before;
  }

  private int newRing(long value) {
    if (free == 0 && used == values.length) {
      int length = Math.max(MIN_NODES, used + used / 2);
      nexts = Arrays.copyOf(nexts, length);
      previous = Arrays.copyOf(previous, length);
      values = Arrays.copyOf(values, length);
    }
    int node = free == 0 ? used++ : free;
    free = free == 0 ? 0 : nexts[node];
    values[node] = value;
    join(node, node);
    return node;
  }

  private void release(int node) {
    nexts[node] = free;
    free = node;
  }

  /** Gives back the room of nodes that are unused. */
  private void compact() {
    long[] targets = targets();
    List<long[]> lists = Arrays.stream(targets).mapToObj(this::holders).toList();
    heads.clear();
    nodes.clear();
    values = new long[1];
    nexts = new int[1];
    previous = new int[1];
    used = 1;
    free = 0;
    for (int i = 0; i < targets.length; i++) {
      for (long holder : lists.get(i)) {
        add(holder, targets[i], 0);
      }
    }
  }
}
