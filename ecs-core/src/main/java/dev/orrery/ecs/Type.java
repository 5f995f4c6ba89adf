package dev.orrery.ecs;

import dev.orrery.ecs.internal.Internal;
import dev.orrery.ecs.internal.values.TypeParser;
import dev.orrery.ecs.internal.values.ValueType;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The type of a component, a field or a resource. Types are immutable, and equal when they describe
 * the same data: letter case, the order of fields and the width of Java numbers do not count.
 *
 * <p>Read by name, a value has the plain form that its {@link Kind} gives.
 */
public final class Type {
  /** The sorts of type, each with the plain Java form of its values. */
  public enum Kind {
    /** An empty {@code Map}. */
    TAG,
    /** {@code Boolean}. */
    BOOL,
    /** {@code Long}. */
    INT,
    /** {@code Double}. */
    FLOAT,
    /** {@code String}. A Java enum is a string that must name one of its constants. */
    STRING,
    /** {@link Entity}, or null. */
    ENTITY,
    /** {@link Vec2}. */
    VEC2,
    /** {@link Vec3}. */
    VEC3,
    /** An immutable {@code Map} of field names to values. A {@code oneOf} has a single entry. */
    STRUCT,
    /** An immutable {@code List}. That of a {@code set} is sorted, and has no element twice. */
    LIST,
    /**
     * Null, a boolean, a number, a string, or an immutable {@code List} or {@code Map} of these.
     */
    JSON,
    /** Any Java object, compared by identity. */
    OBJECT,
    /** {@code Instant}. */
    TIMESTAMP,
    /** {@code Duration}. */
    DURATION,
    /** {@code UUID}. */
    UUID,
    /** {@code BigDecimal}. */
    DECIMAL,
    /** An immutable {@code Map} with string keys, in their order. */
    MAP
  }

  /** A component that is only there or not. */
  public static final Type TAG = new Type(ValueType.TAG);

  /** True or false. */
  public static final Type BOOL = new Type(ValueType.BOOL);

  /** A whole number of 64 bits. */
  public static final Type INT = new Type(ValueType.INT);

  /** A floating-point number of 64 bits. */
  public static final Type FLOAT = new Type(ValueType.FLOAT);

  /** Text. */
  public static final Type STRING = new Type(ValueType.STRING);

  /** A reference to an entity, or null. */
  public static final Type ENTITY = new Type(ValueType.ENTITY);

  /** Any JSON value, kept as it came. */
  public static final Type JSON = new Type(ValueType.JSON);

  /** The floats x and y. */
  public static final Type VEC2 = new Type(ValueType.VEC2);

  /** The floats x, y and z. */
  public static final Type VEC3 = new Type(ValueType.VEC3);

  private static final List<Type> CONSTANTS =
      List.of(TAG, BOOL, INT, FLOAT, STRING, ENTITY, JSON, VEC2, VEC3);

  private final ValueType stored;

  private Type(ValueType stored) {
    this.stored = stored;
  }

  /**
   * The public form of a stored type.
   *
   * @hidden
   */
  @Internal
  @SuppressWarnings("ReferenceEquality") // An equal type may have narrower arrays.
  public static Type of(ValueType stored) {
    for (Type constant : CONSTANTS) {
      if (constant.stored == stored) {
        return constant;
      }
    }
    return new Type(stored);
  }

  static Map<String, Type> of(Map<String, ValueType> stored) {
    Map<String, Type> types = new LinkedHashMap<>();
    stored.forEach((name, type) -> types.put(name, of(type)));
    return Collections.unmodifiableMap(types);
  }

  /**
   * The form in which a world stores this type.
   *
   * @hidden
   */
  @Internal
  public ValueType stored() {
    return stored;
  }

  /**
   * A struct of these fields. Without fields it is a tag; exactly the floats x, y or x, y, z make a
   * vector.
   */
  public static Type struct(Map<String, Type> fields) {
    Map<String, ValueType> stored = new LinkedHashMap<>();
    fields.forEach((name, type) -> stored.put(name, type.stored));
    return of(ValueType.struct(stored));
  }

  /** A list of any type but a tag. */
  public static Type list(Type element) {
    return of(ValueType.list(element.stored));
  }

  /**
   * The type that is written so, as {@link #toString} gives it, such as {@code float?}, {@code
   * timestamp} or {@code list<{x: float, name: string}>}.
   */
  public static Type parse(String name) {
    return of(TypeParser.parse(name));
  }

  /** The sort of type. */
  public Kind getKind() {
    return stored.kind;
  }

  /** The fields of a struct or vector in the order declared; empty for other types. */
  public Map<String, Type> getFields() {
    return of(stored.getFields());
  }

  /**
   * The type of a list's elements, or of a map's values.
   *
   * @throws IllegalStateException if this is neither
   */
  public Type getElement() {
    return of(stored.getElement());
  }

  /** Whether a value may be missing, and is then null. An entity or json value always may. */
  public boolean isOptional() {
    return stored.optional;
  }

  /**
   * This type without its own {@code ?}.
   *
   * @hidden
   */
  @Internal
  public Type required() {
    return of(stored.required);
  }

  /**
   * Whether it is a struct of which exactly one field is there.
   *
   * @hidden
   */
  @Internal
  public boolean isOneOf() {
    return stored.oneOf;
  }

  /** Whether it holds Java objects that have no form as data. */
  public boolean isOpaque() {
    return stored.isOpaque();
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object instanceof Type other && stored.equals(other.stored);
  }

  @Override
  public int hashCode() {
    return stored.hashCode();
  }

  /** The type as it is written in a world spec. */
  @Override
  public String toString() {
    return stored.toString();
  }
}
