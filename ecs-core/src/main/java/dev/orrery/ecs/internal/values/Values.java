package dev.orrery.ecs.internal.values;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Values in the plain form that {@link Type.Kind} gives, and their way in and out of arrays. */
public final class Values {
  static final Object TAG = Map.of();

  private Values() {}

  public static @Nullable Object zero(ValueType type) {
    if (type.optional) {
      return null;
    } else if (type.oneOf) {
      ValueType.Field first = type.fields.get(0);
      return Collections.singletonMap(first.name(), zero(first.type().required));
    }
    return switch (type.kind) {
      case BOOL -> false;
      case INT -> 0L;
      case FLOAT -> 0.0;
      case STRING -> type.width == Width.INT ? type.range.constants().get(0) : "";
      case LIST -> List.of();
      case MAP -> Map.of();
      case ENTITY, JSON, OBJECT -> null;
      case TIMESTAMP, DURATION, UUID, DECIMAL -> requireNonNull(Scalar.of(type)).zero;
      case TAG, VEC2, VEC3, STRUCT -> compose(type, field -> zero(field.type()));
    };
  }

  /** What a value that is left out reads as: zero, unless its class has default arguments. */
  public static @Nullable Object initial(ValueType type) {
    return type.holdsDefaults() && !type.optional && !type.oneOf
        ? complete(type, Map.of())
        : zero(type);
  }

  /** A struct or vector from some of its fields, by their exact names. */
  static Object complete(ValueType type, Map<String, @Nullable Object> given) {
    if (type.defaults != null && given.size() < type.fields.size()) {
      return type.defaults.complete(given);
    }
    return compose(
        type,
        field -> given.containsKey(field.name()) ? given.get(field.name()) : initial(field.type()));
  }

  /** A value from before its type gained fields, with the defaults of those. */
  static @Nullable Object completeOlder(ValueType type, @Nullable Object older) {
    if (!(older instanceof Map<?, ?> fields) || type.kind != Type.Kind.STRUCT || type.oneOf) {
      return older;
    }
    Map<String, @Nullable Object> given = new HashMap<>();
    fields.forEach(
        (name, part) -> {
          ValueType.Field field = type.field((String) name);
          if (field != null) {
            given.put(field.name(), completeOlder(field.type(), part));
          }
        });
    return complete(type, given);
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
          Object part = parts.of(field);
          if (part != null || !type.oneOf) {
            struct.put(field.name(), part);
          }
        }
        yield Collections.unmodifiableMap(struct);
      }
    };
  }

  private static double axis(ValueType vector, int index, Parts parts) {
    return (Double) requireNonNull(parts.of(vector.fields.get(index)));
  }

  /** A field of a composite value; zero if the value dates from before the type had that field. */
  public static @Nullable Object field(@Nullable Object value, ValueType.Field field) {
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
    if (type.optional) {
      return isPresent(type, arrays, at, row) ? read(type.required, arrays, at, row) : null;
    } else if (type.isComposite()) {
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
    if (type.optional) {
      writeOptional(type, arrays, at, row, value);
      return;
    } else if (type.isComposite()) {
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

  /** Whether the optional value whose leaves begin at this index is there. */
  public static boolean isPresent(ValueType optional, Object[] arrays, int at, int row) {
    return ((boolean[]) arrays[at + optional.leaves.length - 1])[row];
  }

  /** Whether each oneOf that is there in a row has exactly one variant. */
  public static boolean isWellFormed(ValueType type, Object[] arrays, int at, int row) {
    if (!type.holdsOptionals() || (type.optional && !isPresent(type, arrays, at, row))) {
      return true;
    }
    int variants = 0;
    for (ValueType.Field field : type.fields) {
      if (!isWellFormed(field.type(), arrays, at + field.offset(), row)) {
        return false;
      }
      variants += type.oneOf && isPresent(field.type(), arrays, at + field.offset(), row) ? 1 : 0;
    }
    return !type.oneOf || variants == 1;
  }

  /**
   * The floats of a missing value are NaN, so that neither a chunk nor a space takes them for 0.
   */
  private static void writeOptional(
      ValueType type, Object[] arrays, int at, int row, @Nullable Object value) {
    int last = type.leaves.length - 1;
    ((boolean[]) arrays[at + last])[row] = value != null;
    if (value != null) {
      write(type.required, arrays, at, row, value);
      return;
    }
    for (int i = 0; i < last; i++) {
      ValueType leaf = type.leaves[i];
      write(
          leaf,
          arrays,
          at + i,
          row,
          leaf.kind == Type.Kind.FLOAT ? (Object) Double.NaN : zero(leaf));
    }
  }

  /** A value that is made of others, with each of those replaced. */
  public static Object mapParts(
      ValueType type,
      Object value,
      BiFunction<ValueType, @Nullable Object, @Nullable Object> mapping) {
    if (type.isComposite()) {
      return compose(type, field -> mapping.apply(field.type(), field(value, field)));
    } else if (value instanceof Map<?, ?> entries) {
      return mapOf(entries, (key, part) -> mapping.apply(type.getElement(), part));
    }
    return listOf(
        type, ((List<?>) value).stream().map(element -> mapping.apply(type.getElement(), element)));
  }

  /**
   * The plain form of a list or set. One of entities leaves out the dead, who are written as null.
   */
  public static List<?> listOf(ValueType type, Stream<?> elements) {
    List<?> list =
        (type.getElement().kind == Type.Kind.ENTITY ? elements.filter(Objects::nonNull) : elements)
            .toList();
    return type.set ? PlainOrder.sorted(list) : list;
  }

  /** The plain form of a map, from one whose keys are strings. */
  static Map<String, @Nullable Object> mapOf(
      Map<?, ?> entries, BiFunction<String, @Nullable Object, @Nullable Object> values) {
    Map<String, @Nullable Object> sorted = new TreeMap<>();
    entries.forEach((key, value) -> sorted.put((String) key, values.apply((String) key, value)));
    return Collections.unmodifiableMap(sorted);
  }

  /** A value with each timestamp, duration, uuid and decimal in it replaced. */
  public static @Nullable Object mapScalars(
      ValueType type, @Nullable Object value, BiFunction<Scalar, Object, Object> mapping) {
    if (value == null || !type.holdsScalars()) {
      return value;
    }
    Scalar scalar = Scalar.of(type);
    return scalar != null
        ? mapping.apply(scalar, value)
        : mapParts(type, value, (inner, part) -> mapScalars(inner, part, mapping));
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
    return mapParts(type, value, (inner, part) -> remap(inner, part, mapping));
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
    } else if (type.kind == Type.Kind.MAP) {
      ((Map<?, ?>) value)
          .values()
          .forEach(part -> forEachReference(type.getElement(), part, action));
    } else {
      type.fields.forEach(field -> forEachReference(field.type(), field(value, field), action));
    }
  }
}
