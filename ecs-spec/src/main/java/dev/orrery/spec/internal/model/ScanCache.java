package dev.orrery.spec.internal.model;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The results of the latest scans that have further pages, so that those need no scan of their own.
 * They are kept until the world next changes.
 */
public final class ScanCache {
  private static final int MOST_KEPT = 8;

  private record Kept(Object result, long ids) {}

  private final Map<Object, Kept> oldestFirst = new LinkedHashMap<>(16, 0.75f, true);

  ScanCache() {}

  /** What was kept for an equal question, or null. */
  public <T> @Nullable T find(Object question, Class<T> type) {
    Kept kept = oldestFirst.get(question);
    return kept == null ? null : type.cast(kept.result);
  }

  /** Keeps a result of so many ids, in place of the least recently used if there are too many. */
  public void keep(Object question, Object result, long ids) {
    oldestFirst.put(question, new Kept(result, ids));
    if (oldestFirst.size() > MOST_KEPT) {
      oldestFirst.remove(oldestFirst.keySet().iterator().next());
    }
  }

  /** The memory that the results take. */
  public long bytes() {
    return oldestFirst.isEmpty()
        ? 0
        : Long.BYTES * oldestFirst.values().stream().mapToLong(Kept::ids).sum();
  }

  void clear() {
    oldestFirst.clear();
  }
}
