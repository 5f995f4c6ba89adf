package dev.orrery.service.internal.store;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * How much of each world's past is kept.
 *
 * @param bytes the most that its snapshots and journal may weigh, but for the newest snapshot
 */
public record Retention(long ticks, long bytes) {
  /** Of these checkpoints, oldest first, those that are still needed. The newest always is. */
  List<Checkpoint> keep(List<Checkpoint> all) {
    Checkpoint newest = all.get(all.size() - 1);
    Deque<Checkpoint> kept = new ArrayDeque<>(List.of(newest));
    long weight = newest.weight();
    for (int i = all.size() - 2; i >= 0 && kept.getFirst().tick() > newest.tick() - ticks; i--) {
      Checkpoint older = all.get(i);
      // A tick means the moment just before the next, so only the last checkpoint in it is of use.
      // The oldest stays all the same, since an entity's history begins there.
      if (older.tick() < kept.getFirst().tick() || i == 0) {
        weight += older.weight();
        if (weight > bytes || !older.writtenBy().equals(newest.writtenBy())) {
          break;
        }
        kept.addFirst(older);
      }
    }
    return List.copyOf(kept);
  }
}
