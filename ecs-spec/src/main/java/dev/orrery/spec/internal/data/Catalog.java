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

/**
 * A sorted, size-limited map of one kind of definition, by name. Its changes are rolled back with
 * the world's atomic write.
 */
public final class Catalog<T> {
  private final World world;
  private final String what;
  private final SortedMap<String, T> byName = new TreeMap<>();
  private final int limit;

  /**
   * Creates an empty catalog for a world.
   *
   * @param what the singular name of the kind of definition, for error messages
   */
  public Catalog(World world, String what, int limit) {
    this.world = world;
    this.what = what;
    this.limit = limit;
  }

  /** Returns a read-only view of all definitions. */
  public SortedMap<String, T> all() {
    return Collections.unmodifiableSortedMap(byName);
  }

  /** Returns all definitions, each converted by the function to its form in a spec. */
  public Map<String, @Nullable Object> describe(Function<T, @Nullable Object> form) {
    Map<String, @Nullable Object> all = new LinkedHashMap<>();
    byName.forEach((name, definition) -> all.put(name, form.apply(definition)));
    return all;
  }

  /**
   * Returns the named definition. If there is none, it throws an exception of the given kind that
   * suggests the closest name.
   */
  public T get(String name, WorldException.Kind kind) {
    T definition = byName.get(name);
    if (definition == null) {
      throw WorldException.unknown(kind, what, name, byName.keySet());
    }
    return definition;
  }

  /** Adds or replaces a definition, and returns whether it is new. */
  public boolean put(String name, T definition) {
    if (byName.size() >= limit && !byName.containsKey(name)) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          "A world may have %d %ss. Delete unused ones.".formatted(limit, what));
    }
    return replace(name, definition) == null;
  }

  /** Removes a definition, and throws if there is none. */
  public void remove(String name) {
    get(name, WorldException.Kind.NOT_FOUND);
    replace(name, null);
  }

  private @Nullable T replace(String name, @Nullable T definition) {
    T old = definition == null ? byName.remove(name) : byName.put(name, definition);
    world.onUndo(() -> byName.compute(name, (same, undone) -> old));
    return old;
  }

  /** Throws if any definition uses something that is about to be deleted. */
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
