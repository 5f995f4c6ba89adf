package dev.orrery.ecs.internal.values;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Values in the plain form that {@link Type.Kind} gives, and their way in and out of arrays. */
public final class Values {
  static final Object TAG = Map.of();

  private Values() {}

  public static @Nullable Object zero(ValueType type) {
    return switch (type.kind) {
      case BOOL -> false;
      case INT -> 0L;
      case FLOAT -> 0.0;
      case STRING -> type.width == Width.INT ? type.range.constants().get(0) : "";
      case LIST -> List.of();
      case ENTITY, JSON, OBJECT -> null;
      case TAG, VEC2, VEC3, STRUCT -> compose(type, field -> zero(field.type()));
    };
  }

  /** How to get each field of a value that is being put together. */
  interface Parts {
    @Nullable Object of(ValueType.Field field);
  }

  static Object compose(ValueType type, Parts parts) {
    return switch (type.kind) {
      case TAG -> TAG;
      case VEC2 -> new Vec2(axis(type, 0, parts), axis(type, 1, parts));
      case VEC3 -> new Vec3(axis(type, 0, parts), axis(type, 1, parts), axis(type, 2, parts));
      default -> {
        Map<String, @Nullable Object> struct = new LinkedHashMap<>();
        for (ValueType.Field field : type.fields) {
          struct.put(field.name(), parts.of(field));
        }
        yield Collections.unmodifiableMap(struct);
      }
    };
  }

  private static double axis(ValueType vector, int index, Parts parts) {
    return (Double) requireNonNull(parts.of(vector.fields.get(index)));
  }

  /** A field of a composite value; zero if the value dates from before the type had that field. */
  static @Nullable Object field(@Nullable Object value, ValueType.Field field) {
    if (value instanceof Vec2 v) {
      return field.offset() == 0 ? v.x() : v.y();
    }
    if (value instanceof Vec3 v) {
      return field.offset() == 0 ? v.x() : field.offset() == 1 ? v.y() : v.z();
    }
    if (value instanceof Map<?, ?> struct) {
      Object exact = struct.get(field.name());
      if (exact != null) {
        return exact;
      }
      for (Map.Entry<?, ?> entry : struct.entrySet()) {
        if (field.name().equalsIgnoreCase((String) entry.getKey())) {
          return entry.getValue();
        }
      }
    }
    return zero(field.type());
  }

  public static @Nullable Object read(ValueType type, Object[] arrays, int row) {
    return read(type, arrays, 0, row);
  }

  public static @Nullable Object read(ValueType type, Object[] arrays, int at, int row) {
    if (type.isComposite()) {
      return compose(type, field -> read(field.type(), arrays, at + field.offset(), row));
    }
    Object array = arrays[at];
    return switch (type.width) {
      case DOUBLE -> ((double[]) array)[row];
      case FLOAT -> (double) ((float[]) array)[row];
      case BOOLEAN -> ((boolean[]) array)[row];
      case OBJECT -> ((Object[]) array)[row];
      case LONG -> {
        long number = ((long[]) array)[row];
        yield type.kind == Type.Kind.ENTITY ? entity(number) : (Object) number;
      }
      case INT -> {
        int number = ((int[]) array)[row];
        yield type.kind == Type.Kind.STRING
            ? type.range.constants().get(number)
            : (Object) (long) number;
      }
    };
  }

  public static void write(ValueType type, Object[] arrays, int row, @Nullable Object value) {
    write(type, arrays, 0, row, value);
  }

  public static void write(
      ValueType type, Object[] arrays, int at, int row, @Nullable Object value) {
    if (type.isComposite()) {
      for (ValueType.Field field : type.fields) {
        write(field.type(), arrays, at + field.offset(), row, field(value, field));
      }
      return;
    }
    Object array = arrays[at];
    switch (type.width) {
      case DOUBLE -> ((double[]) array)[row] = (Double) requireNonNull(value);
      case FLOAT -> ((float[]) array)[row] = ((Double) requireNonNull(value)).floatValue();
      case BOOLEAN -> ((boolean[]) array)[row] = (Boolean) requireNonNull(value);
      case OBJECT -> ((@Nullable Object[]) array)[row] = value;
      case LONG ->
          ((long[]) array)[row] = value instanceof Long number ? number : id((Entity) value);
      case INT ->
          ((int[]) array)[row] =
              value instanceof Long number
                  ? number.intValue()
                  : type.range.constants().indexOf(value);
    }
  }

  // An entity leaf stores 0 for null. Generated code reaches these two through method handles.

  public static @Nullable Entity entity(long id) {
    return id == 0 ? null : new Entity(id);
  }

  static long id(@Nullable Entity entity) {
    return entity == null ? 0 : entity.id();
  }

  /**
   * Passes every reference in a row through {@code mapping}. Where that gives 0, a field becomes
   * null and a list loses the element.
   */
  public static void remap(ValueType type, Object[] arrays, int row, LongUnaryOperator mapping) {
    for (int i = 0; type.holdsEntities() && i < arrays.length; i++) {
      ValueType leaf = type.leaves[i];
      if (leaf.kind == Type.Kind.ENTITY) {
        long[] ids = (long[]) arrays[i];
        ids[row] = ids[row] == 0 ? 0 : mapping.applyAsLong(ids[row]);
      } else if (leaf.holdsEntities()) {
        @Nullable Object[] lists = (@Nullable Object[]) arrays[i];
        lists[row] = remap(leaf, lists[row], mapping);
      }
    }
  }

  public static @Nullable Object remap(
      ValueType type, @Nullable Object value, LongUnaryOperator mapping) {
    if (value == null || !type.holdsEntities()) {
      return value;
    }
    if (value instanceof Entity entity) {
      return entity(mapping.applyAsLong(entity.id()));
    }
    if (value instanceof List<?> list) {
      return list.stream()
          .map(element -> remap(type.getElement(), element, mapping))
          .filter(Objects::nonNull)
          .toList();
    }
    return compose(type, field -> remap(field.type(), field(value, field), mapping));
  }

  /** Calls back with the id of each entity that a row refers to. */
  public static void forEachReference(
      ValueType type, Object[] arrays, int row, LongConsumer action) {
    for (int i = 0; type.holdsEntities() && i < arrays.length; i++) {
      ValueType leaf = type.leaves[i];
      if (leaf.kind != Type.Kind.ENTITY) {
        forEachReference(leaf, leaf.holdsEntities() ? ((Object[]) arrays[i])[row] : null, action);
      } else if (((long[]) arrays[i])[row] != 0) {
        action.accept(((long[]) arrays[i])[row]);
      }
    }
  }

  private static void forEachReference(
      ValueType type, @Nullable Object value, LongConsumer action) {
    if (value == null || !type.holdsEntities()) {
      return;
    }
    if (value instanceof Entity entity) {
      action.accept(entity.id());
    } else if (value instanceof List<?> list) {
      list.forEach(element -> forEachReference(type.getElement(), element, action));
    } else {
      type.fields.forEach(field -> forEachReference(field.type(), field(value, field), action));
    }
  }
}
