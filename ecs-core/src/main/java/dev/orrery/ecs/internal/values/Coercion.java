package dev.orrery.ecs.internal.values;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.AsData;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns loosely written data into the plain form of a type, or says exactly what is wrong. */
public final class Coercion {
  static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d{1,400}(\\.\\d{0,400})?|\\.\\d{1,400})([eE][+-]?\\d{1,3})?");
  private static final Set<String> NON_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  /** The entities that a value may refer to by id or by key. */
  public interface Entities {
    boolean contains(long id);

    /** The id of the entity that has this key, or 0. */
    long idOf(String key);

    Collection<String> keys();
  }

  private final Entities entities;

  public Coercion(Entities entities) {
    this.entities = entities;
  }

  /**
   * The plain form of {@code given}.
   *
   * @param base supplies the fields that the value leaves out; null for their defaults
   */
  public @Nullable Object coerce(
      ValueType type, @Nullable Object given, @Nullable Object base, Place place) {
    if (given == null && type.optional) {
      return null;
    }
    Object value = type.kind == Type.Kind.OBJECT || type.oneOf ? given : converted(given);
    return switch (type.kind) {
      case BOOL -> bool(value, place);
      case INT -> integer(type, value, place);
      case FLOAT -> real(type, value, place);
      case STRING -> string(type, value, place);
      case ENTITY -> entity(value, place);
      case TIMESTAMP, DURATION, UUID, DECIMAL -> scalar(type, value, place);
      case LIST -> list(type, value, place);
      case MAP -> map(type, value, place);
      case JSON -> json(value, place, false);
      case OBJECT -> value;
      case TAG -> tag(value, place);
      case VEC2, VEC3, STRUCT -> struct(type, value, base, place);
    };
  }

  /** A value as it is, or its plain form if its class has a converter. */
  private static @Nullable Object converted(@Nullable Object value) {
    boolean annotated =
        !isOfJdk(value) && requireNonNull(value).getClass().isAnnotationPresent(AsData.class);
    return annotated ? Binding.of(requireNonNull(value).getClass()).toPlain(value) : value;
  }

  private static boolean isOfJdk(@Nullable Object value) {
    return value == null || value.getClass().getClassLoader() == null;
  }

  private static Object scalar(ValueType type, @Nullable Object value, Place place) {
    Scalar scalar = requireNonNull(Scalar.of(type));
    Object read = scalar.read(value, exact(value));
    if (read == null) {
      throw expected(scalar.expected, value, place);
    }
    return read;
  }

  private static Object tag(@Nullable Object value, Place place) {
    boolean present =
        (value instanceof Boolean flag && flag)
            || "true".equals(value)
            || (value instanceof Map<?, ?> fields && fields.isEmpty())
            || (value != null && isTag(value));
    if (!present) {
      throw expected("a tag, written {} or true (null removes it)", value, place);
    }
    return Values.TAG;
  }

  private static boolean isTag(Object value) {
    return !isOfJdk(value) && Binding.of(value.getClass()).type.kind == Type.Kind.TAG;
  }

  private static Boolean bool(@Nullable Object value, Place place) {
    if (value instanceof Boolean flag) {
      return flag;
    }
    if (value instanceof String text
        && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))) {
      return Boolean.valueOf(text);
    }
    throw expected("a bool, true or false", value, place);
  }

  private static Long integer(ValueType type, @Nullable Object value, Place place) {
    BigDecimal exact = exact(value);
    if (exact == null || exact.stripTrailingZeros().scale() > 0) {
      throw expected("an int, a whole number", value, place);
    }
    if (exact.compareTo(BigDecimal.valueOf(type.range.min())) < 0
        || exact.compareTo(BigDecimal.valueOf(type.range.max())) > 0) {
      throw expected("an int from " + type.range.min() + " to " + type.range.max(), value, place);
    }
    return exact.longValue();
  }

  private static Double real(ValueType type, @Nullable Object value, Place place) {
    double number;
    if (value instanceof Double || value instanceof Float) {
      number = ((Number) value).doubleValue();
    } else if (value instanceof Long whole && whole == (int) whole.longValue()) {
      number = whole.doubleValue();
    } else if (value instanceof String text && NON_FINITE.contains(text)) {
      number = Double.parseDouble(text);
    } else {
      number = nearestDouble(value, place);
    }
    if (type.width != Width.FLOAT) {
      return number;
    }
    if (Double.isFinite(number) && Float.isInfinite((float) number)) {
      throw expected("a float of at most " + Float.MAX_VALUE, value, place);
    }
    return (double) (float) number;
  }

  private static double nearestDouble(@Nullable Object value, Place place) {
    BigDecimal exact = exact(value);
    if (exact == null) {
      throw expected("a float, a number", value, place);
    }
    double number =
        value instanceof String text ? Double.parseDouble(text.strip()) : exact.doubleValue();
    if (Double.isInfinite(number) || (exact.scale() == 0 && !keepsEveryDigit(number, exact))) {
      throw place.refuse(
          "a float cannot hold " + describe(value) + " exactly. Declare an int or a string.");
    }
    return number;
  }

  /** Trailing zeros do not count: they are how JavaScript and others print a large double. */
  private static boolean keepsEveryDigit(double number, BigDecimal whole) {
    MathContext digits = new MathContext(whole.stripTrailingZeros().precision());
    return new BigDecimal(number).round(digits).compareTo(whole) == 0;
  }

  /** The exact value of a finite number, or of one typed as a string; otherwise null. */
  private static @Nullable BigDecimal exact(@Nullable Object value) {
    if (value instanceof Double || value instanceof Float) {
      double number = ((Number) value).doubleValue();
      return Double.isFinite(number) ? new BigDecimal(number) : null;
    } else if (value instanceof BigDecimal decimal) {
      return decimal;
    } else if (value instanceof BigInteger whole) {
      return new BigDecimal(whole);
    } else if (value instanceof Number whole) {
      return BigDecimal.valueOf(whole.longValue());
    } else if (value instanceof String text && NUMBER.matcher(text.strip()).matches()) {
      return new BigDecimal(text.strip());
    }
    return null;
  }

  private static String string(ValueType type, @Nullable Object value, Place place) {
    Object named = value instanceof Enum<?> constant ? constant.name() : value;
    if (!(named instanceof String text)) {
      boolean bare = value instanceof Number || value instanceof Boolean;
      throw expected(bare ? "a string, in quotes" : "a string", value, place);
    }
    List<String> constants = type.range.constants();
    if (!constants.isEmpty() && !constants.contains(text)) {
      throw place.refuse(
          Names.quote(text) + " is not one of its values." + Names.suggest(text, constants));
    }
    return text;
  }

  private @Nullable Entity entity(@Nullable Object value, Place place) {
    if (value == null || value instanceof Entity) {
      return (Entity) value;
    }
    if (exact(value) != null) {
      long id = integer(ValueType.INT, value, place);
      if (!entities.contains(id)) {
        throw place.refuse("no living entity has the id " + id + ". Give another, or null.");
      }
      return new Entity(id);
    }
    if (!(value instanceof String key)) {
      throw expected("an entity's id or key", value, place);
    }
    long id = entities.idOf(key);
    if (id == 0) {
      throw place.refuse(
          "no entity has the key " + Names.quote(key) + "." + Names.suggest(key, entities.keys()));
    }
    return new Entity(id);
  }

  private Object list(ValueType type, @Nullable Object value, Place place) {
    if (!(value instanceof List || (type.set && value instanceof Set))) {
      throw expected("a " + type.required + ", written [...]", value, place);
    }
    List<@Nullable Object> coerced = new ArrayList<>();
    for (Object element : (Collection<?>) value) {
      coerced.add(coerce(type.getElement(), element, null, place.then(coerced.size())));
    }
    return Values.listOf(type, coerced.stream());
  }

  private Object map(ValueType type, @Nullable Object value, Place place) {
    if (!(value instanceof Map<?, ?> entries)
        || !entries.keySet().stream().allMatch(String.class::isInstance)) {
      throw expected("a " + type.required + ", written {key: value}", value, place);
    }
    return Values.mapOf(
        entries, (key, part) -> coerce(type.getElement(), part, null, place.then(key)));
  }

  private Object struct(
      ValueType type, @Nullable Object value, @Nullable Object base, Place place) {
    Map<String, @Nullable Object> given = new HashMap<>();
    for (Map.Entry<?, ?> entry : fieldsOf(type, value, place).entrySet()) {
      String name = String.valueOf(entry.getKey());
      ValueType.Field field = type.field(name);
      Place inner = place.then(name);
      if (field == null) {
        throw inner.refuse(
            "there is no such field." + Names.suggest(name, type.getFields().keySet()));
      }
      if (given.containsKey(field.name())) {
        throw inner.refuse("the field is given twice, as names ignore letter case. Keep one.");
      }
      Object held = base == null ? null : Values.field(base, field);
      given.put(field.name(), coerce(field.type(), entry.getValue(), held, inner));
    }
    if (type.oneOf && given.values().stream().filter(Objects::nonNull).count() != 1) {
      throw place.refuse(
          "give exactly one of " + String.join(", ", type.getFields().keySet()) + ".");
    } else if (base != null && !type.oneOf) {
      return Values.compose(
          type,
          field ->
              given.containsKey(field.name())
                  ? given.get(field.name())
                  : Values.field(base, field));
    }
    try {
      return Values.complete(type, given);
    } catch (WorldException refusal) {
      throw place.refuse(refusal.getMessage());
    }
  }

  private static Map<?, ?> fieldsOf(ValueType type, @Nullable Object value, Place place) {
    boolean vector = type.kind != Type.Kind.STRUCT;
    if (value instanceof Map<?, ?> fields) {
      return fields;
    }
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    if (vector && value instanceof List<?> axes && axes.size() == type.fields.size()) {
      type.fields.forEach(axis -> fields.put(axis.name(), axes.get(axis.offset())));
      return fields;
    }
    Binding binding =
        isOfJdk(value) || value instanceof Collection
            ? null
            : Binding.of(requireNonNull(value).getClass());
    if (binding != null && binding.type.isComposite()) {
      Object plain = binding.toPlain(value);
      if (type.oneOf) {
        return Collections.singletonMap(Names.of(requireNonNull(value).getClass()), plain);
      }
      binding.type.fields.forEach(field -> fields.put(field.name(), Values.field(plain, field)));
      return fields;
    }
    String axes = String.join(", ", type.getFields().keySet());
    throw expected(
        vector
            ? "a %s, written {%s} or [%s]".formatted(type, axes, axes)
            : type.oneOf
                ? "one variant, written as in {%s: {}}, of %s"
                    .formatted(type.fields.get(0).name(), type)
                : "the fields " + type,
        value,
        place);
  }

  /** An immutable copy of what an event carries: JSON, and any value that has a form as data. */
  public static @Nullable Object data(@Nullable Object value, Place place) {
    return json(value, place, true);
  }

  private static @Nullable Object json(@Nullable Object value, Place place, boolean worldValues) {
    if (worldValues
        && value != null
        && !(value instanceof Map
            || value instanceof List
            || value instanceof String
            || value instanceof Number
            || value instanceof Boolean)) {
      Binding binding = Binding.of(value.getClass());
      if (!binding.type.isOpaque()) {
        return binding.toPlain(value);
      }
    }
    if (value instanceof Map<?, ?> fields) {
      Map<String, @Nullable Object> copy = new LinkedHashMap<>();
      fields.forEach(
          (name, part) ->
              copy.put(String.valueOf(name), json(part, place.then(name), worldValues)));
      return Collections.unmodifiableMap(copy);
    } else if (value instanceof List<?> elements) {
      List<@Nullable Object> copy = new ArrayList<>(elements.size());
      elements.forEach(element -> copy.add(json(element, place.then(copy.size()), worldValues)));
      return Collections.unmodifiableList(copy);
    } else if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
      return ((Number) value).longValue();
    } else if (value instanceof Float number) {
      return number.doubleValue();
    } else if (value == null
        || value instanceof Boolean
        || value instanceof String
        || value instanceof Long
        || value instanceof Double
        || value instanceof BigInteger
        || value instanceof BigDecimal) {
      return value;
    }
    throw place.refuse(
        "json cannot hold " + describe(value) + ". Declare a type for it, such as list<vec2>.");
  }

  private static WorldException expected(String what, @Nullable Object value, Place place) {
    return place.refuse("expected " + what + ", but got " + describe(value) + ".");
  }

  private static String describe(@Nullable Object value) {
    if (value instanceof String text) {
      return "the text " + Names.quote(text);
    } else if (value instanceof List<?> list) {
      return "a list of " + list.size();
    } else if (value instanceof Map) {
      return "an object";
    } else if (value == null || value instanceof Number || value instanceof Boolean) {
      return String.valueOf(value);
    }
    return "a " + Binding.declaredClass(value.getClass()).getSimpleName();
  }
}
