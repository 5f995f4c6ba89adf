package dev.orrery.spec.internal.data;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The part of a world's schema that a CSV import needs: the component types, and which components
 * are read-only or explicitly declared. Names ignore letter case.
 */
public record ColumnTypes(Map<String, Type> types, Set<String> readOnly, Set<String> declared) {
  /** Copies the world's current schema. The result is safe to pass to another thread. */
  public static ColumnTypes of(World world) {
    Map<String, Type> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Set<String> readOnly = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Set<String> declared = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    world
        .getComponents()
        .getTypes()
        .forEach(
            (name, type) -> {
              if (Json.shows(name, type)) {
                types.put(name, type);
                if (world.access().accessor(name).isReadOnly()) {
                  readOnly.add(name);
                }
                if (world.access().accessor(name).isDeclared()) {
                  declared.add(name);
                }
              }
            });
    return new ColumnTypes(
        Collections.unmodifiableMap(types),
        Collections.unmodifiableSet(readOnly),
        Collections.unmodifiableSet(declared));
  }
}
