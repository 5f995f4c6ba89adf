package dev.orrery.ecs.internal.changes;

import dev.orrery.ecs.internal.storage.Storage;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Works out a world's changes once for all of its streams, however many there are. One collector
 * follows all that any of them watches, and each stream takes its part of the result.
 */
public final class SharedChanges {
  private static final int MAX_KEPT_CHANGES = 1 << 19;

  private final Storage storage;
  private final Changes changes;

  /** How many streams have each interest. */
  private final Map<ChangeCollector.Interest, Integer> interests = new LinkedHashMap<>();

  private final Map<ChangeCollector.Interest, RelevantChanges> parts = new HashMap<>();
  private @Nullable ChangeCollector collector;
  private ChangeSet published = ChangeSet.EMPTY;

  public SharedChanges(Storage storage, Changes changes) {
    this.storage = storage;
    this.changes = changes;
  }

  /**
   * Adds an interest. Like {@link #remove}, it may be called only when all changes are published.
   */
  public void add(ChangeCollector.Interest interest) {
    if (interests.merge(interest, 1, Integer::sum) == 1) {
      restart();
    }
  }

  public void remove(ChangeCollector.Interest interest) {
    if (interests.computeIfPresent(interest, (same, count) -> count == 1 ? null : count - 1)
        == null) {
      restart();
    }
  }

  private void restart() {
    if (collector != null) {
      collector.stop();
      collector = null;
    }
    if (!interests.isEmpty()) {
      collector = new ChangeCollector(storage, changes, List.copyOf(interests.keySet()));
      collector.start();
    }
  }

  /** Lets the streams read the changes since the last call. */
  public void publish(Runnable readers) {
    try {
      published = collector == null ? ChangeSet.EMPTY : collector.drain();
      readers.run();
    } finally {
      published = ChangeSet.EMPTY;
      parts.clear();
    }
  }

  /** Those of the changes being published that concern an interest. */
  public RelevantChanges partOf(ChangeCollector.Interest interest) {
    RelevantChanges part = published.size() == 0 ? RelevantChanges.NONE : parts.get(interest);
    if (part == null) {
      // Each part takes memory in proportion to the whole set, so only a few large ones are kept.
      if ((long) parts.size() * published.size() > MAX_KEPT_CHANGES) {
        parts.clear();
      }
      part = new RelevantChanges(published, interest);
      parts.put(interest, part);
    }
    return part;
  }
}
