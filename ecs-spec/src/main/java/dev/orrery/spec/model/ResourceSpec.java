package dev.orrery.spec.model;

import dev.orrery.ecs.Resources;
import dev.orrery.ecs.Type;
import dev.orrery.spec.data.Node;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A resource as it is written: a bare value, or exactly {@code {type, value}}.
 *
 * @param type null if the type is to be inferred, or is known already
 */
public record ResourceSpec(@Nullable Type type, Node value) {
  /** The resource written here. */
  public static ResourceSpec parse(Node node) {
    if (node.value() instanceof Map<?, ?> map && map.keySet().equals(Set.of("type", "value"))) {
      return new ResourceSpec(TypeSpec.parse(node.get("type")), node.get("value"));
    }
    return new ResourceSpec(null, node);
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
