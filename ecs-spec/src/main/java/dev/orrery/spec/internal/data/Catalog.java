package dev.orrery.spec.internal.data;

import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The definitions of one kind, by name. */
public final class Catalog<T> {
  private final World world;
  private final String what;
  private final SortedMap<String, T> byName = new TreeMap<>();
  private final int limit;

  /** An empty catalog, whose changes an atomic write to this world covers. */
  public Catalog(World world, String what, int limit) {
    this.world = world;
    this.what = what;
    this.limit = limit;
  }

  /** All of them. */
  public SortedMap<String, T> all() {
    return Collections.unmodifiableSortedMap(byName);
  }

  /** All of them, each in the form that a spec has. */
  public Map<String, @Nullable Object> describe(Function<T, @Nullable Object> form) {
    Map<String, @Nullable Object> all = new LinkedHashMap<>();
    byName.forEach((name, definition) -> all.put(name, form.apply(definition)));
    return all;
  }

  /** The one of this name; if there is none, a refusal of this kind that names the nearest. */
  public T get(String name, WorldException.Kind kind) {
    T definition = byName.get(name);
    if (definition == null) {
      throw WorldException.unknown(kind, what, name, byName.keySet());
    }
    return definition;
  }

  /** Files a definition, and tells whether it is new. */
  public boolean put(String name, T definition) {
    if (byName.size() >= limit && !byName.containsKey(name)) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          "A world may have %d %ss. Delete unused ones.".formatted(limit, what));
    }
    return replace(name, definition) == null;
  }

  /** Forgets a definition, which must be there. */
  public void remove(String name) {
    get(name, WorldException.Kind.NOT_FOUND);
    replace(name, null);
  }

  private @Nullable T replace(String name, @Nullable T definition) {
    T old = definition == null ? byName.remove(name) : byName.put(name, definition);
    world.onUndo(() -> byName.compute(name, (same, undone) -> old));
    return old;
  }

  /** Refuses to delete something that one of these definitions uses. */
  public void checkUnused(String thing, Predicate<T> uses) {
    byName.forEach(
        (name, definition) -> {
          if (uses.test(definition)) {
            throw WorldException.conflict(
                "Cannot delete %s: the %s '%s' uses it. Change or delete that first."
                    .formatted(thing, what, name));
          }
        });
  }
}
