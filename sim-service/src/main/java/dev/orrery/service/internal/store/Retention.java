package dev.orrery.service.internal.store;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * The retention policy, which limits each world's stored history by ticks and by size.
 *
 * @param bytes the maximum size of a world's snapshots and journal. The newest snapshot is kept
 *     even if it is larger
 */
public record Retention(long ticks, long bytes) {
  /**
   * Selects the checkpoints to retain from a list sorted oldest first. The newest is always
   * retained.
   */
  List<Checkpoint> keep(List<Checkpoint> all) {
    Checkpoint newest = all.get(all.size() - 1);
    Deque<Checkpoint> kept = new ArrayDeque<>(List.of(newest));
    long weight = newest.weight();
    for (int i = all.size() - 2; i >= 0 && kept.getFirst().tick() > newest.tick() - ticks; i--) {
      Checkpoint older = all.get(i);
      // Reading a tick gives the state just before the next one, so only the last checkpoint within
      // a tick is useful. The oldest is kept anyway, since an entity's history begins there.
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
