package dev.orrery.spec.internal.model;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A small LRU cache of query results that span several pages, so that a request for a later page
 * need not scan the world again. It is cleared whenever the world changes.
 */
public final class ScanCache {
  private static final int MOST_KEPT = 8;

  private record Kept(Object result, long ids) {}

  private final Map<Object, Kept> oldestFirst = new LinkedHashMap<>(16, 0.75f, true);

  ScanCache() {}

  /** Returns the cached result for an equal query, or null. */
  public <T> @Nullable T find(Object question, Class<T> type) {
    Kept kept = oldestFirst.get(question);
    return kept == null ? null : type.cast(kept.result);
  }

  /**
   * Caches a result that holds the given number of ids, and evicts the least recently used one if
   * the cache is full.
   */
  public void keep(Object question, Object result, long ids) {
    oldestFirst.put(question, new Kept(result, ids));
    if (oldestFirst.size() > MOST_KEPT) {
      oldestFirst.remove(oldestFirst.keySet().iterator().next());
    }
  }

  /** Returns the approximate memory that the cached results use. */
  public long bytes() {
    return oldestFirst.isEmpty()
        ? 0
        : Long.BYTES * oldestFirst.values().stream().mapToLong(Kept::ids).sum();
  }

  void clear() {
    oldestFirst.clear();
  }
}
