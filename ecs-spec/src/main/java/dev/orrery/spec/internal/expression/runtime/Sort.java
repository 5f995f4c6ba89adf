package dev.orrery.spec.internal.expression.runtime;

import dev.orrery.ecs.Type;
import dev.orrery.spec.internal.data.TypeSpec;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The static type of an expression. It is called a sort to tell it from the {@link Type} of a
 * component.
 *
 * <p>Sorts are coarser than component types. A tag is a bool; a timestamp, duration or decimal is a
 * float; and a uuid is a string. Nothing is optional, because any value may be null. The literal
 * {@code null} has a sort that fits any other, and {@code []} has one that fits any list.
 *
 * @param element the element sort of a list; otherwise null
 * @param struct the declared type of a struct or a map; otherwise null
 */
public record Sort(Kind kind, @Nullable Sort element, @Nullable Type struct) {
  /** The kinds, each with the Java types of the locals that hold a value of it. */
  public enum Kind {
    NULL,
    BOOL(boolean.class),
    INT(long.class),
    FLOAT(double.class),
    VEC2(double.class, double.class),
    VEC3(double.class, double.class, double.class),
    /** An entity is held as its id and its location in the world's tables. */
    ENTITY(long.class, long.class),
    STRING(Object.class),
    LIST(Object.class),
    STRUCT(Object.class),
    MAP(Object.class),
    JSON(Object.class);

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    public final List<Class<?>> parts;

    Kind(Class<?>... parts) {
      this.parts = List.of(parts);
    }
  }

  public static final Sort NULL = simple(Kind.NULL);
  public static final Sort BOOL = simple(Kind.BOOL);
  public static final Sort INT = simple(Kind.INT);
  public static final Sort FLOAT = simple(Kind.FLOAT);
  public static final Sort VEC2 = simple(Kind.VEC2);
  public static final Sort VEC3 = simple(Kind.VEC3);
  public static final Sort ENTITY = simple(Kind.ENTITY);
  public static final Sort STRING = simple(Kind.STRING);
  public static final Sort JSON = simple(Kind.JSON);

  private static Sort simple(Kind kind) {
    return new Sort(kind, null, null);
  }

  /** The sort of a list of this. */
  public Sort list() {
    return new Sort(Kind.LIST, this, null);
  }

  /** The sort that a value of this type reads as. */
  public static Sort of(Type type) {
    return switch (type.getKind()) {
      case TAG, BOOL -> BOOL;
      case INT -> INT;
      case FLOAT, TIMESTAMP, DURATION, DECIMAL -> FLOAT;
      case STRING, UUID -> STRING;
      case ENTITY -> ENTITY;
      case VEC2 -> VEC2;
      case VEC3 -> VEC3;
      case LIST -> of(type.getElement()).list();
      case STRUCT -> new Sort(Kind.STRUCT, null, type.required());
      case MAP -> new Sort(Kind.MAP, null, type.required());
      case JSON, OBJECT -> JSON;
    };
  }

  /**
   * Returns the narrowest sort that can hold the values of both, such as float for int and float,
   * or null if there is none.
   */
  public @Nullable Sort join(Sort other) {
    if (equals(other) || other.kind == Kind.NULL) {
      return this;
    } else if (kind == Kind.NULL) {
      return other;
    } else if (isNumber() && other.isNumber()) {
      return FLOAT;
    }
    Sort inner = element == null || other.element == null ? null : element.join(other.element);
    return inner == null ? null : inner.list();
  }

  /** Returns the types of the locals that hold a value, leaving out an entity's location. */
  public List<Class<?>> stored() {
    return kind == Kind.ENTITY ? List.of(long.class) : kind.parts;
  }

  public boolean is(Kind wanted) {
    return kind == wanted;
  }

  /** Whether it is an int or a float. */
  public boolean isNumber() {
    return kind == Kind.INT || kind == Kind.FLOAT;
  }

  /** Whether it is a vec2 or a vec3. */
  public boolean isVector() {
    return kind == Kind.VEC2 || kind == Kind.VEC3;
  }

  /** Returns the depth of list nesting, such as 2 for a list of lists. */
  public int nesting() {
    return element == null ? 0 : 1 + element.nesting();
  }

  public boolean isJson() {
    return !isVector()
        && kind != Kind.ENTITY
        && struct == null
        && (element == null || element.isJson());
  }

  public boolean holdsEntities() {
    return kind == Kind.ENTITY
        || (element != null && element.holdsEntities())
        || (struct != null && TypeSpec.holdsEntities(struct));
  }

  /** The sort with its article, for errors. */
  public String describe() {
    return kind == Kind.NULL
        ? "null"
        : (kind == Kind.INT || kind == Kind.ENTITY ? "an " : "a ") + this;
  }

  @Override
  public String toString() {
    return element != null
        ? "list<" + element + ">"
        : struct != null
            ? (kind == Kind.MAP ? "" : "struct ") + struct
            : kind.name().toLowerCase(Locale.ROOT);
  }
}
