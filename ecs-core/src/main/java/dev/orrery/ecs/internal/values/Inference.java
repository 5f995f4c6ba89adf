package dev.orrery.ecs.internal.values;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out the type of an undeclared component or resource from its values. */
public final class Inference {
  private Inference() {}

  public static ValueType infer(@Nullable Object value, Place place) {
    if (value == null || value instanceof List) {
      return ValueType.JSON;
    } else if (value instanceof Boolean) {
      return ValueType.BOOL;
    } else if (value instanceof Number) {
      return ValueType.FLOAT;
    } else if (value instanceof String || value instanceof Enum) {
      return ValueType.STRING;
    } else if (value instanceof Map<?, ?> fields) {
      Map<String, ValueType> types = new LinkedHashMap<>();
      fields.forEach(
          (name, part) -> types.put(String.valueOf(name), infer(part, place.then(name))));
      return struct(types, place);
    }
    Binding binding = Binding.of(value.getClass());
    // Programs may rely on getting such a value back by name as it was given, or on replacing it
    // with null.
    return binding.traits.onceAnObject()
        ? ValueType.OBJECT
        : Scalar.of(binding.type) != null ? binding.type.orNull() : binding.type;
  }

  /**
   * The type with the fields that this value adds or makes optional; the same object if there are
   * none.
   */
  public static ValueType grow(ValueType type, @Nullable Object value, Place place) {
    if (type.kind != Type.Kind.STRUCT || !(value instanceof Map<?, ?> fields)) {
      return type;
    }
    Map<String, ValueType> changed = new LinkedHashMap<>();
    for (Map.Entry<?, ?> entry : fields.entrySet()) {
      String name = String.valueOf(entry.getKey());
      ValueType.Field field = type.field(name);
      if (field == null) {
        changed.put(name, infer(entry.getValue(), place.then(name)));
      } else {
        ValueType grown =
            entry.getValue() == null
                ? field.type().orNull()
                : grow(field.type(), entry.getValue(), place.then(name));
        if (!grown.equals(field.type())) {
          changed.put(field.name(), grown);
        }
      }
    }
    if (changed.isEmpty()) {
      return type;
    }
    Map<String, ValueType> all = new LinkedHashMap<>(type.getFields());
    all.putAll(changed);
    return type.optional ? struct(all, place).orNull() : struct(all, place);
  }

  private static ValueType struct(Map<String, ValueType> fields, Place place) {
    try {
      return ValueType.struct(fields);
    } catch (WorldException e) {
      throw e.within(place.steps());
    }
  }
}
