package dev.orrery.ecs.internal.storage;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.values.Place;
import dev.orrery.ecs.internal.values.ValueType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The {@link SchemaChanges} that lead from one old component, resource or event to today's.
 *
 * @param name what it is called now; null if it was dropped
 * @param steps the changes within its values, in order
 */
public record Upgrade(@Nullable String name, List<SchemaChanges.Step> steps) {
  /** In a path, stands for each entry of a map. The elements of a list need no step. */
  static final String EACH_ENTRY = "*";

  /** Whether a function makes its values, so that the old type says nothing about the new. */
  public boolean converts() {
    return steps.stream().anyMatch(SchemaChanges.Conversion.class::isInstance);
  }

  /** An old type with its fields renamed and dropped. */
  public ValueType type(ValueType old) {
    ValueType type = old;
    for (SchemaChanges.Step step : steps) {
      type = step instanceof SchemaChanges.Renaming renaming ? type(type, renaming, 1) : type;
    }
    return type;
  }

  private static ValueType type(ValueType type, SchemaChanges.Renaming step, int depth) {
    String part = step.path().get(depth);
    if (type.optional) {
      return type(type.required, step, depth).orNull();
    } else if (type.kind == Type.Kind.LIST) {
      ValueType element = type(type.getElement(), step, depth);
      return type.set ? ValueType.set(element) : ValueType.list(element);
    } else if (type.kind == Type.Kind.MAP && part.equals(EACH_ENTRY)) {
      return ValueType.map(type(type.getElement(), step, depth + 1));
    } else if (type.field(part) == null) {
      return type;
    }
    Map<String, ValueType> fields =
        renamed(type.getFields(), step, depth, inner -> type(inner, step, depth + 1));
    return type.oneOf ? ValueType.oneOf(fields) : ValueType.struct(fields);
  }

  /** An old value, in plain form or as in JSON, as it would be written now. */
  public @Nullable Object value(@Nullable Object old) {
    Object value = old;
    for (SchemaChanges.Step step : steps) {
      if (step instanceof SchemaChanges.Renaming renaming) {
        value = value(value, renaming, 1);
      } else if (value != null) {
        value = convert(value, (SchemaChanges.Conversion) step);
      }
    }
    return value;
  }

  private static Object convert(Object value, SchemaChanges.Conversion step) {
    try {
      return requireNonNull(step.function().apply(value), "it gave null");
    } catch (RuntimeException thrown) {
      WorldException refusal =
          Place.of(step.path().get(0))
              .refuse(
                  "the conversion from version %d of the module '%s' failed: %s"
                      .formatted(step.version(), step.module(), thrown));
      refusal.initCause(thrown);
      throw refusal;
    }
  }

  private static @Nullable Object value(
      @Nullable Object value, SchemaChanges.Renaming step, int depth) {
    if (value instanceof List<?> elements) {
      return elements.stream().map(element -> value(element, step, depth)).toList();
    }
    Object fields =
        value instanceof Vec2 v
            ? Map.of("x", v.x(), "y", v.y())
            : value instanceof Vec3 v ? Map.of("x", v.x(), "y", v.y(), "z", v.z()) : value;
    return fields instanceof Map<?, ?> map
        ? Upgrade.<@Nullable Object>renamed(
            map, step, depth, inner -> value(inner, step, depth + 1))
        : value;
  }

  private static <T extends @Nullable Object> Map<String, T> renamed(
      Map<?, ? extends T> fields,
      SchemaChanges.Renaming step,
      int depth,
      UnaryOperator<T> descend) {
    String part = step.path().get(depth);
    boolean last = depth == step.path().size() - 1;
    Map<String, T> renamed = new LinkedHashMap<>();
    fields.forEach(
        (key, inner) -> {
          boolean meant = part.equals(EACH_ENTRY) || part.equalsIgnoreCase(String.valueOf(key));
          String name = meant && last ? step.name() : String.valueOf(key);
          if (name != null && renamed.containsKey(name)) {
            throw WorldException.conflict(
                "Cannot rename %s to %s: there are both. Keep one."
                    .formatted(String.join(".", step.path()), name));
          } else if (name != null) {
            renamed.put(name, meant && !last ? descend.apply(inner) : inner);
          }
        });
    return renamed;
  }
}
