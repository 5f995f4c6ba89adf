package dev.orrery.ecs.internal.storage;

import dev.orrery.ecs.internal.collections.LongMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys of the living entities, in both directions. */
public final class Keys {
  private Map<String, Long> ids = new HashMap<>();

  /** In no order. */
  private final ArrayList<String> keys = new ArrayList<>();

  /** From an id to the index of its key, so that looking up an entity allocates nothing. */
  private final LongMap indexes = new LongMap();

  private int peak;

  /** The id, or 0. */
  public long idOf(String key) {
    return ids.getOrDefault(key, 0L);
  }

  public @Nullable String keyOf(long id) {
    long index = indexes.get(id);
    return index == LongMap.ABSENT ? null : keys.get((int) index);
  }

  public boolean isEmpty() {
    return keys.isEmpty();
  }

  public Collection<String> all() {
    return ids.keySet();
  }

  public void put(long id, @Nullable String key) {
    if (key != null) {
      ids.put(key, id);
      indexes.put(id, keys.size());
      keys.add(key);
      peak = Math.max(peak, ids.size());
    }
  }

  @Nullable String remove(long id) {
    int index = (int) indexes.get(id);
    if (index == LongMap.ABSENT) {
      return null;
    }
    String last = keys.get(keys.size() - 1);
    String key = keys.set(index, last);
    keys.remove(keys.size() - 1);
    indexes.put(idOf(last), index);
    indexes.remove(id);
    ids.remove(key);
    return key;
  }

  void trim() {
    if (ids.size() < peak / 8) {
      ids = new HashMap<>(ids);
      keys.trimToSize();
      peak = ids.size();
    }
  }
}
