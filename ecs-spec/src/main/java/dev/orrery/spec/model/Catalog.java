package dev.orrery.spec.model;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.data.Node;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The definitions of one kind, by name. */
public final class Catalog<T> {
  private final String what;
  private final SortedMap<String, T> byName = new TreeMap<>();
  private final int limit;

  Catalog(String what, int limit) {
    this.what = what;
    this.limit = limit;
  }

  /** All of them. */
  public SortedMap<String, T> all() {
    return Collections.unmodifiableSortedMap(byName);
  }

  /** The one of this name; if there is none, a refusal of this kind that names the nearest. */
  public T get(String name, WorldException.Kind kind) {
    T definition = byName.get(name);
    if (definition == null) {
      throw WorldException.unknown(kind, what, name, byName.keySet());
    }
    return definition;
  }

  /** Files a definition, and tells whether it is new. Undo does not cover this, so do it last. */
  boolean put(String name, T definition) {
    Node.checkName(name);
    if (byName.size() >= limit && !byName.containsKey(name)) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          "A world may have %d %ss. Delete unused ones.".formatted(limit, what));
    }
    return byName.put(name, definition) == null;
  }

  void remove(String name) {
    get(name, WorldException.Kind.NOT_FOUND);
    byName.remove(name);
  }

  /** Refuses to delete something that one of these definitions uses. */
  void checkUnused(String thing, Predicate<T> uses) {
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
