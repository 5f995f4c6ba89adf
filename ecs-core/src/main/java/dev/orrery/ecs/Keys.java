package dev.orrery.ecs;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys of the living entities, in both directions. */
final class Keys {
  private Map<String, Long> ids = new HashMap<>();
  private Map<Long, String> keys = new HashMap<>();
  private int peak;

  /** The id, or 0. */
  long idOf(String key) {
    return ids.getOrDefault(key, 0L);
  }

  @Nullable String keyOf(long id) {
    return keys.isEmpty() ? null : keys.get(id);
  }

  boolean isEmpty() {
    return keys.isEmpty();
  }

  Collection<String> all() {
    return ids.keySet();
  }

  void put(long id, @Nullable String key) {
    if (key != null) {
      ids.put(key, id);
      keys.put(id, key);
      peak = Math.max(peak, ids.size());
    }
  }

  @Nullable String remove(long id) {
    String key = keys.isEmpty() ? null : keys.remove(id);
    if (key != null) {
      ids.remove(key);
    }
    return key;
  }

  void trim() {
    if (ids.size() < peak / 8) {
      ids = new HashMap<>(ids);
      keys = new HashMap<>(keys);
      peak = ids.size();
    }
  }
}
