package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.Chunk;
import dev.orrery.ecs.Group;
import java.util.Arrays;

/**
 * The ids of a group in order. Where entities are born and die in every tick, a comparison sort
 * would cost as much as their turns, so ids that lie close together are sorted as bits.
 */
final class Roster {
  private static final int WORDS_PER_ID = 4;

  private final long[] ids;
  private int count;
  private boolean sorted = true;

  private Roster(int size) {
    ids = new long[size];
  }

  static long[] of(Group group) {
    Roster roster = new Roster(group.count());
    group.chunks(roster::add);
    if (!roster.sorted) {
      sort(roster.ids);
    }
    return roster.ids;
  }

  private void add(Chunk chunk) {
    long last = count == 0 ? 0 : ids[count - 1];
    long descents = 0;
    int at = count;
    for (int i = chunk.getOffset(), end = chunk.getEnd(); i < end; i++) {
      long id = chunk.entity(i).id();
      descents |= id - last;
      last = id;
      ids[at++] = id;
    }
    count = at;
    sorted &= descents >= 0;
  }

  /** Sorts ids, which all differ. */
  static void sort(long[] ids) {
    long least = Long.MAX_VALUE;
    long most = 0;
    for (long id : ids) {
      least = Math.min(least, id);
      most = Math.max(most, id);
    }
    long length = ((most - least) >>> 6) + 1;
    if (length > (long) WORDS_PER_ID * ids.length) {
      Arrays.sort(ids);
      return;
    }
    long[] words = new long[(int) length];
    for (long id : ids) {
      // A shift of a long takes its distance modulo 64.
      words[(int) ((id - least) >>> 6)] |= 1L << (id - least);
    }
    for (int word = 0, at = 0; word < words.length; word++) {
      for (long bits = words[word]; bits != 0; bits &= bits - 1) {
        ids[at++] = least + ((long) word << 6) + Long.numberOfTrailingZeros(bits);
      }
    }
  }
}
