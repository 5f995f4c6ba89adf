package dev.orrery.spec.internal.data;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What an import needs to know of a world's components. Names ignore letter case. */
public record ColumnTypes(Map<String, Type> types, Set<String> readOnly, Set<String> declared) {
  /** The components as they are now. The result may go to another thread. */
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
