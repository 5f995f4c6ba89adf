package dev.orrery.ecs;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out the type of an undeclared component or resource from its values. */
final class Inference {
  private Inference() {}

  static Type infer(@Nullable Object value, Place place) {
    if (value == null || value instanceof List) {
      return Type.JSON;
    } else if (value instanceof Boolean) {
      return Type.BOOL;
    } else if (value instanceof Number) {
      return Type.FLOAT;
    } else if (value instanceof String || value instanceof Enum) {
      return Type.STRING;
    } else if (value instanceof Map<?, ?> fields) {
      Map<String, Type> types = new LinkedHashMap<>();
      fields.forEach(
          (name, part) -> types.put(String.valueOf(name), infer(part, place.then(name))));
      return struct(types, place);
    }
    return Binding.of(value.getClass()).type;
  }

  /** The type with the fields that this value adds: the same object if it adds none. */
  static Type grow(Type type, @Nullable Object value, Place place) {
    if (type.kind != Type.Kind.STRUCT || !(value instanceof Map<?, ?> fields)) {
      return type;
    }
    Map<String, Type> changed = new LinkedHashMap<>();
    for (Map.Entry<?, ?> entry : fields.entrySet()) {
      String name = String.valueOf(entry.getKey());
      Type.Field field = type.field(name);
      if (field == null) {
        changed.put(name, infer(entry.getValue(), place.then(name)));
      } else {
        Type grown = grow(field.type(), entry.getValue(), place.then(name));
        if (!grown.equals(field.type())) {
          changed.put(field.name(), grown);
        }
      }
    }
    if (changed.isEmpty()) {
      return type;
    }
    Map<String, Type> all = new LinkedHashMap<>(type.getFields());
    all.putAll(changed);
    return struct(all, place);
  }

  private static Type struct(Map<String, Type> fields, Place place) {
    try {
      return Type.struct(fields);
    } catch (WorldException e) {
      throw e.within(place.steps());
    }
  }
}
