package dev.orrery.ecs.internal.access;

import dev.orrery.ecs.internal.collections.LongList;
import dev.orrery.ecs.internal.storage.Matches;
import dev.orrery.ecs.internal.storage.RecentChanges;
import dev.orrery.ecs.internal.storage.Storage;
import java.util.Arrays;

/**
 * The entities that match a filter, in id order. It follows a few changes one by one, and lists
 * them all again after many. Their locations are looked up block by block, as far as somebody goes.
 */
public final class MemberSearch extends Search {
  /** Moving this many ids takes about as long as listing one. */
  private static final int MOVES_PER_LISTING = 16;

  private final Storage storage;
  private final Matches matches;

  /** The members are those from {@link #from} up to {@link #to}. */
  private long[] ids = LongList.EMPTY;

  private int from;
  private int to;
  private long changesSeen = -RecentChanges.KEPT - 1;
  private long turnoverSeen = -1;

  public MemberSearch(Matches matches) {
    this.storage = matches.storage;
    this.matches = matches;
  }

  /** Must come first, and again after any change. It returns about how many ids it had to list. */
  public long catchUp() {
    return changesSeen == storage.recent.count() ? 0 : follow();
  }

  private long follow() {
    long first = changesSeen;
    long turnover = matches.turnover();
    changesSeen = storage.recent.count();
    if (turnover == turnoverSeen) {
      return 0;
    }
    turnoverSeen = turnover;
    list(0, true);
    if (changesSeen - first > RecentChanges.KEPT) {
      ids = matches.ids();
      from = 0;
      to = ids.length;
      return to;
    }
    long moves = 0;
    for (long change = first; change < changesSeen; change++) {
      long id = storage.recent.idAt(change);
      int at = Arrays.binarySearch(ids, from, to, id);
      if (matches.contains(id) != at >= 0) {
        moves += at >= 0 ? remove(at) : insert(~at - from, id);
      }
    }
    return moves / MOVES_PER_LISTING;
  }

  // Each returns how many ids it has moved.

  private int remove(int at) {
    int before = at - from;
    int after = to - 1 - at;
    if (before < after) {
      System.arraycopy(ids, from, ids, ++from, before);
    } else {
      System.arraycopy(ids, at + 1, ids, at, after);
      to--;
    }
    return Math.min(before, after);
  }

  private int insert(int index, long id) {
    if (to == ids.length) {
      ids = Arrays.copyOfRange(ids, from, to + count() / 2 + 1);
      to -= from;
      from = 0;
    }
    int after = to++ - from - index;
    System.arraycopy(ids, from + index, ids, from + index + 1, after);
    ids[from + index] = id;
    return after;
  }

  /** How many members there are, whether located or not. */
  public int count() {
    return to - from;
  }

  public long idAt(int index) {
    return ids[from + index];
  }

  /** Looks up the locations of the first so many; false if there were none left to look up. */
  public boolean locate(int wanted) {
    int start = size();
    int end = Math.min(count(), wanted);
    if (end <= start) {
      return false;
    }
    long[] found = room(end);
    for (int i = start; i < end; i++) {
      found[i] = storage.locations.get(ids[from + i]);
    }
    list(end, true);
    return true;
  }
}
