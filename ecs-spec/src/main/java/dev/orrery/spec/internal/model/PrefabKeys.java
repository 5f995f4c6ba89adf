package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Components;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Type;
import dev.orrery.spec.internal.data.TypeSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The scope of the keys inside one instance of a prefab. Such a key, also called a label, names a
 * member of that instance only and never becomes a key in the world. Scopes nest, and a lookup
 * falls back to the outer one.
 */
final class PrefabKeys {
  private final @Nullable PrefabKeys outer;
  private final Map<String, Entity> members = new HashMap<>();

  PrefabKeys(@Nullable PrefabKeys outer) {
    this.outer = outer;
  }

  void put(String label, Entity entity) {
    members.put(label, entity);
  }

  @Nullable Entity find(Object label) {
    Entity member = members.get(label);
    return member != null || outer == null ? member : outer.find(label);
  }

  /**
   * Returns the components with each key or id in an entity field replaced by the entity that the
   * lookup returns. If it returns null, the value is kept.
   */
  static Map<String, @Nullable Object> substitute(
      Map<String, @Nullable Object> components,
      Components known,
      Function<Object, @Nullable Entity> lookup) {
    Map<String, @Nullable Object> result = new LinkedHashMap<>();
    components.forEach(
        (name, value) -> result.put(name, substitute(value, known.typeOf(name), lookup)));
    return result;
  }

  /** Returns the keys and ids found in the entity fields of these components. */
  static List<Object> references(Map<String, @Nullable Object> components, Components known) {
    List<Object> references = new ArrayList<>();
    substitute(
        components,
        known,
        reference -> {
          references.add(reference);
          return null;
        });
    return references;
  }

  private static @Nullable Object substitute(
      @Nullable Object value, @Nullable Type type, Function<Object, @Nullable Entity> lookup) {
    if (value == null || type == null || !TypeSpec.holdsEntities(type)) {
      return value;
    }
    if (type.getKind() == Type.Kind.LIST && value instanceof List<?> list) {
      return list.stream().map(element -> substitute(element, type.getElement(), lookup)).toList();
    }
    if (value instanceof Map<?, ?> struct) {

      Map<Object, @Nullable Object> result = new LinkedHashMap<>();
      struct.forEach(
          (name, part) ->
              result.put(
                  name, substitute(part, TypeSpec.field(type, String.valueOf(name)), lookup)));
      return result;
    }
    boolean reference = value instanceof String || value instanceof Long;
    Entity entity = reference && type.getKind() == Type.Kind.ENTITY ? lookup.apply(value) : null;
    return entity == null ? value : entity;
  }
}
