package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.Type;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TypeSpec;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Implements JSON Merge Patch (RFC 7396) for json values and maps, which an ordinary patch replaces
 * whole.
 */
final class MergePatch {
  private MergePatch() {}

  /**
   * Converts a merge patch into an ordinary patch, given the type and the current value of the
   * component or field.
   */
  static @Nullable Object resolve(
      @Nullable Type type, @Nullable Object current, @Nullable Object patch) {
    if (type == null || !(patch instanceof Map<?, ?> changes)) {
      return patch;
    }
    if (type.getKind() == Type.Kind.JSON || type.getKind() == Type.Kind.MAP) {
      return merge(current, patch);
    }
    Map<String, @Nullable Object> held = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    held.putAll(current instanceof Map ? Node.root(current).map() : Map.of());
    Map<Object, @Nullable Object> fields = new LinkedHashMap<>();
    changes.forEach(
        (name, change) ->
            fields.put(name, resolve(TypeSpec.field(type, (String) name), held.get(name), change)));
    return fields;
  }

  private static @Nullable Object merge(@Nullable Object target, @Nullable Object patch) {
    if (!(patch instanceof Map<?, ?> changes)) {
      return patch;
    }
    Map<Object, @Nullable Object> merged =
        new LinkedHashMap<>(target instanceof Map<?, ?> members ? members : Map.of());
    changes.forEach((name, change) -> merged.compute(name, (same, old) -> merge(old, change)));
    return merged;
  }
}
