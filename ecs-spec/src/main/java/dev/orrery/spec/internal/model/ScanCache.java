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

  private final Map<Object, Object> oldestFirst = new LinkedHashMap<>(16, 0.75f, true);

  ScanCache() {}

  /** What was kept for an equal question, or null. */
  public <T> @Nullable T find(Object question, Class<T> type) {
    return type.cast(oldestFirst.get(question));
  }

  /** Keeps a result, in place of the one that was used least recently if there are too many. */
  public void keep(Object question, Object result) {
    oldestFirst.put(question, result);
    if (oldestFirst.size() > MOST_KEPT) {
      oldestFirst.remove(oldestFirst.keySet().iterator().next());
    }
  }

  void clear() {
    oldestFirst.clear();
  }
}
