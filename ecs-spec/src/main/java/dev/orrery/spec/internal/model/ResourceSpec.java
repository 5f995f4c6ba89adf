package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Resources;
import dev.orrery.ecs.Type;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TypeSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A parsed resource definition, written either as a bare value or as a mapping with exactly the
 * keys {@code type} and {@code value}.
 *
 * @param type null if the type is to be inferred, or is known already
 */
public record ResourceSpec(@Nullable Type type, Node value) {
  /** Parses a resource definition. */
  public static ResourceSpec parse(Node node) {
    if (node.value() instanceof Map<?, ?> map && map.keySet().equals(Set.of("type", "value"))) {
      return new ResourceSpec(TypeSpec.parse(node.get("type")), node.get("value"));
    }
    return new ResourceSpec(null, node);
  }

  /**
   * Describes all visible resources with their types and values. Entity references are cleared,
   * because the resulting spec has no entities to refer to.
   */
  static Map<String, Object> describeAll(Resources resources) {
    Map<String, Object> all = new TreeMap<>();
    resources
        .getTypes()
        .forEach(
            (name, type) -> {
              if (Json.shows(name, type)) {
                all.put(name, describe(resources, name, type));
              }
            });
    return all;
  }

  static Object describe(Resources resources, String name, Type type) {
    return Json.object(
        "type", TypeSpec.describe(type), "value", withoutEntities(resources.get(name)));
  }

  private static @Nullable Object withoutEntities(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream()
          .filter(element -> !(element instanceof Entity))
          .map(ResourceSpec::withoutEntities)
          .toList();
    } else if (value instanceof Map<?, ?> fields) {
      Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
      fields.forEach((name, field) -> copy.put(name, withoutEntities(field)));
      return copy;
    }
    return value instanceof Entity ? null : value;
  }

  /** Declares and sets the resource. */
  public void applyTo(Resources resources, String name) {
    declare(resources, name);
    value.performNamed(() -> resources.set(name, value.value()));
  }

  void declare(Resources resources, String name) {
    if (type != null) {
      value.perform(() -> resources.declare(name, type));
    }
  }
}
