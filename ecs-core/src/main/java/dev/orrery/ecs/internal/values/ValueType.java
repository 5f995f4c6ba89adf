package dev.orrery.ecs.internal.values;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Type.Kind;
import dev.orrery.ecs.WorldException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A {@code Type} together with the way that its values are stored: one array for each <i>leaf</i>,
 * which is a field that has no fields of its own. Two types are equal when they describe the same
 * data, even if their arrays differ in width. {@link #sameLayout} tells those apart.
 *
 * <p>An optional type has the kind, fields and leaves of its {@link #required} form, and then one
 * more leaf that says whether the value is there.
 */
public final class ValueType {

  public static final ValueType TAG = new ValueType(Kind.TAG, List.of(), false, null);
  public static final ValueType BOOL = leaf(Kind.BOOL, Width.BOOLEAN);
  public static final ValueType INT = integer(Long.MIN_VALUE, Long.MAX_VALUE);
  public static final ValueType FLOAT = leaf(Kind.FLOAT, Width.DOUBLE);
  public static final ValueType STRING = leaf(Kind.STRING, Width.OBJECT);
  public static final ValueType ENTITY = leaf(Kind.ENTITY, Width.LONG);
  public static final ValueType JSON = leaf(Kind.JSON, Width.OBJECT);
  public static final ValueType VEC2 = struct(Map.of("x", FLOAT, "y", FLOAT));
  public static final ValueType VEC3 = struct(Map.of("x", FLOAT, "y", FLOAT, "z", FLOAT));
  public static final ValueType OBJECT = leaf(Kind.OBJECT, Width.OBJECT);
  public static final ValueType NARROW_FLOAT = leaf(Kind.FLOAT, Width.FLOAT);

  private static final int MAX_LEAVES = 1024;

  /** Works out the fields that a value of a struct leaves out, as Kotlin's default arguments do. */
  interface Defaults {
    /** The whole value in its plain form, from some of its fields by their exact names. */
    Object complete(Map<String, @Nullable Object> given);
  }

  /** A field, whose leaves are those of its struct from {@code offset} on. */
  public record Field(String name, ValueType type, int offset) {}

  /** The narrowing of a Java number or enum: the values from min to max, and an enum's names. */
  public record Range(long min, long max, List<String> constants) {
    static final Range ALL = new Range(Long.MIN_VALUE, Long.MAX_VALUE, List.of());
  }

  public final Kind kind;
  public final Width width;
  public final Range range;
  public final boolean optional;

  /** The type of the values that are there: itself, unless it is optional. */
  public final ValueType required;

  /** Whether it is a list that is kept sorted, and has no element twice. */
  public final boolean set;

  /** Whether it is a struct of optional fields, of which exactly one is there. */
  public final boolean oneOf;

  /** It is no part of what the type describes, so it does not count for equality. */
  final @Nullable Defaults defaults;

  /** In the order declared. */
  public final List<Field> fields;

  /**
   * The parts that each have an array. They are ordered by field name, so that equal types have one
   * layout however they were spelled.
   */
  public final ValueType[] leaves;

  private final Map<String, Field> fieldsByName = new HashMap<>();
  private final @Nullable ValueType element;
  private final boolean opaque;
  private final boolean referring;
  private final boolean holdsObjects;
  private final boolean defaulted;
  private final boolean sparse;
  private final boolean scalars;
  private final int depth;

  private ValueType(Kind kind, Width width, Range range, @Nullable ValueType element, boolean set) {
    this.optional = false;
    this.required = this;
    this.set = set;
    this.oneOf = false;
    this.defaults = null;
    this.defaulted = false;
    this.sparse = false;
    this.scalars =
        element != null
            ? element.scalars
            : Set.of(Kind.TIMESTAMP, Kind.DURATION, Kind.UUID, Kind.DECIMAL).contains(kind);
    this.kind = kind;
    this.width = width;
    this.range = range;
    this.element = element;
    this.fields = List.of();
    this.opaque = kind == Kind.OBJECT;
    this.referring = kind == Kind.ENTITY || (element != null && element.referring);
    this.depth = element == null ? 0 : element.depthAround();
    this.holdsObjects = width == Width.OBJECT;
    this.leaves = new ValueType[] {this};
  }

  private ValueType(Kind kind, List<Field> fields, boolean oneOf, @Nullable Defaults defaults) {
    this.optional = false;
    this.required = this;
    this.set = false;
    this.oneOf = oneOf;
    this.defaults = defaults;
    this.defaulted = defaults != null || fields.stream().anyMatch(field -> field.type.defaulted);
    this.sparse = fields.stream().anyMatch(field -> field.type.sparse);
    this.scalars = fields.stream().anyMatch(field -> field.type.scalars);
    this.kind = kind;
    this.width = Width.OBJECT;
    this.range = Range.ALL;
    this.element = null;
    this.fields = fields;
    this.opaque = fields.stream().anyMatch(field -> field.type.opaque);
    this.referring = fields.stream().anyMatch(field -> field.type.referring);
    this.holdsObjects = fields.stream().anyMatch(field -> field.type.holdsObjects);
    this.depth = fields.stream().mapToInt(field -> field.type.depthAround()).max().orElse(0);
    this.leaves = new ValueType[fields.stream().mapToInt(field -> field.type.leaves.length).sum()];
    for (Field field : fields) {
      fieldsByName.put(Names.fold(field.name), field);
      System.arraycopy(field.type.leaves, 0, leaves, field.offset, field.type.leaves.length);
    }
  }

  /** The optional form of a type. */
  private ValueType(ValueType required) {
    this.optional = true;
    this.required = required;
    this.kind = required.kind;
    this.width = required.width;
    this.range = required.range;
    this.element = required.element;
    this.fields = required.fields;
    this.set = required.set;
    this.oneOf = required.oneOf;
    this.defaults = required.defaults;
    this.opaque = required.opaque;
    this.referring = required.referring;
    this.holdsObjects = required.holdsObjects;
    this.defaulted = required.defaulted;
    this.sparse = true;
    this.scalars = required.scalars;
    this.depth = required.depth;
    this.leaves = Arrays.copyOf(required.leaves, required.leaves.length + 1);
    leaves[required.leaves.length] = BOOL;
    fieldsByName.putAll(required.fieldsByName);
  }

  /** The depth of a type that holds this one. Its bound is that of every recursion over types. */
  private int depthAround() {
    if (depth == Place.MAX_DEPTH) {
      throw tooDeep();
    }
    return depth + 1;
  }

  static WorldException tooDeep() {
    return new WorldException(
        WorldException.Kind.LIMIT,
        "A type may nest " + Place.MAX_DEPTH + " levels deep. Flatten it.");
  }

  static ValueType leaf(Kind kind, Width width) {
    return new ValueType(kind, width, Range.ALL, null, false);
  }

  public static ValueType integer(long min, long max) {
    Width width = max > Integer.MAX_VALUE ? Width.LONG : Width.INT;
    return new ValueType(Kind.INT, width, new Range(min, max, List.of()), null, false);
  }

  public static ValueType enumOf(List<String> constants) {
    return new ValueType(
        Kind.STRING, Width.INT, new Range(0, constants.size() - 1L, constants), null, false);
  }

  /**
   * A struct of these fields. Without fields it is a tag; exactly the floats x, y or x, y, z make a
   * vector.
   */
  public static ValueType struct(Map<String, ValueType> fields) {
    TreeMap<String, ValueType> sorted = new TreeMap<>();
    fields.forEach(
        (name, type) -> {
          try {
            Names.checkName("field", name);
            if (sorted.put(Names.fold(name), type) != null) {
              throw WorldException.invalid(
                  "The field '" + name + "' is there twice: names ignore letter case. Keep one.");
            }
          } catch (WorldException e) {
            throw e.within(List.of(name));
          }
        });
    Map<String, Integer> offsets = new HashMap<>();
    int leafCount = 0;
    for (Map.Entry<String, ValueType> field : sorted.entrySet()) {
      offsets.put(field.getKey(), leafCount);
      leafCount += field.getValue().leaves.length;
    }
    if (Math.max(leafCount, sorted.size()) > MAX_LEAVES) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          "A struct may have " + MAX_LEAVES + " fields in all. Use the type json for open data.");
    }
    Kind kind = kindOfStruct(sorted);
    List<Field> laidOut = new ArrayList<>();
    (kind == Kind.STRUCT ? fields : sorted)
        .forEach(
            (name, type) ->
                laidOut.add(new Field(name, type, requireNonNull(offsets.get(Names.fold(name))))));
    return new ValueType(kind, List.copyOf(laidOut), false, null);
  }

  /** One of several named variants, as a sealed interface is. */
  public static ValueType oneOf(Map<String, ValueType> variants) {
    Map<String, ValueType> fields = new LinkedHashMap<>();
    variants.forEach((name, type) -> fields.put(name, type.orNull()));
    if (fields.isEmpty() || !fields.values().stream().allMatch(type -> type.optional)) {
      throw WorldException.invalid(
          "A oneOf needs at least one variant, and none may be a bare entity or json. Put that in a struct.");
    }
    return new ValueType(Kind.STRUCT, struct(fields).fields, true, null);
  }

  ValueType withDefaults(Defaults source) {
    return new ValueType(kind, fields, oneOf, source);
  }

  /** The optional form of this type. An entity, json or opaque value can be null as it is. */
  public ValueType orNull() {
    boolean nullable = optional || kind == Kind.ENTITY || kind == Kind.JSON || kind == Kind.OBJECT;
    return nullable ? this : new ValueType(this);
  }

  private static Kind kindOfStruct(SortedMap<String, ValueType> fields) {
    if (!fields.values().stream().allMatch(type -> type.kind == Kind.FLOAT && !type.optional)) {
      return Kind.STRUCT;
    }
    return switch (String.join(",", fields.keySet())) {
      case "" -> Kind.TAG;
      case "x,y" -> Kind.VEC2;
      case "x,y,z" -> Kind.VEC3;
      default -> Kind.STRUCT;
    };
  }

  /** A list of any type but a tag. */
  public static ValueType list(ValueType element) {
    return collection(Kind.LIST, element, false);
  }

  public static ValueType set(ValueType element) {
    return collection(Kind.LIST, element, true);
  }

  /** A map from strings to values of this type. */
  public static ValueType map(ValueType element) {
    return collection(Kind.MAP, element, false);
  }

  private static ValueType collection(Kind kind, ValueType element, boolean set) {
    if (element.kind == Kind.TAG) {
      throw WorldException.invalid(
          kind == Kind.MAP
              ? "A map cannot hold tags. Use a set of strings."
              : "A list cannot hold tags. Use an int to count them.");
    }
    return element.opaque ? OBJECT : new ValueType(kind, Width.OBJECT, Range.ALL, element, set);
  }

  /** The fields of a struct or vector in the order declared; empty for other types. */
  public Map<String, ValueType> getFields() {
    Map<String, ValueType> named = new LinkedHashMap<>();
    fields.forEach(field -> named.put(field.name, field.type));
    return Collections.unmodifiableMap(named);
  }

  /** The type of a list's elements, or of a map's values. */
  public ValueType getElement() {
    if (element == null) {
      throw new IllegalStateException(this + " is no list or map, so it has no element type.");
    }
    return element;
  }

  /** Whether it holds Java objects that have no form as data. */
  public boolean isOpaque() {
    return opaque;
  }

  /** Whether any of its arrays holds references, which must be cleared when a row is freed. */
  public boolean holdsObjects() {
    return holdsObjects;
  }

  /** Whether it, or a field at any depth, is optional. */
  public boolean holdsOptionals() {
    return sparse;
  }

  /** Whether it, or a field at any depth, has defaults other than zero. */
  public boolean holdsDefaults() {
    return defaulted;
  }

  /** Whether it is or holds a {@link Scalar}. */
  public boolean holdsScalars() {
    return scalars;
  }

  public boolean holdsEntities() {
    return referring;
  }

  /** Whether values are made of fields: a tag, a vector or a struct. */
  public boolean isComposite() {
    return kind == Kind.TAG || kind == Kind.VEC2 || kind == Kind.VEC3 || kind == Kind.STRUCT;
  }

  public @Nullable Field field(String name) {
    return fieldsByName.get(Names.fold(name));
  }

  /** The index of the leaf at a dotted path, where "" is the type itself. */
  public int leafAt(String owner, String path) {
    ValueType type = this;
    int offset = 0;
    for (String name : path.isEmpty() ? new String[0] : path.split("\\.", -1)) {
      Field field = type.field(name);
      if (field == null) {
        throw WorldException.unknown(
            WorldException.Kind.INVALID, "field of " + owner, name, type.getFields().keySet());
      }
      offset += field.offset;
      type = field.type;
    }
    if (type.isComposite()) {
      throw WorldException.invalid(
          "Cannot use %s as a single value: it is a %s. Name one of its fields."
              .formatted(path.isEmpty() ? owner : owner + "." + path, type));
    }
    return offset;
  }

  /**
   * Whether this has all the fields of {@code older}, unchanged or made optional, and perhaps more.
   */
  public boolean extendsType(ValueType older) {
    if (optional || older.optional) {
      return optional && required.extendsType(older.required);
    } else if (equals(older) || older.kind != Kind.STRUCT || oneOf != older.oneOf) {
      return equals(older);
    }
    return older.fields.stream()
        .allMatch(
            old -> {
              Field field = field(old.name);
              return field != null && field.type.extendsType(old.type);
            });
  }

  /** This type with the fields that {@code newer} adds; those it has keep spelling and width. */
  public ValueType widen(ValueType newer) {
    if (optional || newer.optional) {
      return required.widen(newer.required).orNull();
    } else if (kind != Kind.STRUCT) {
      return this;
    }
    Map<String, ValueType> merged = new LinkedHashMap<>(getFields());
    for (Field added : newer.fields) {
      Field old = field(added.name);
      merged.put(
          old == null ? added.name : old.name,
          old == null ? added.type : old.type.widen(added.type));
    }
    return oneOf ? oneOf(merged) : struct(merged);
  }

  /** Whether the two are equal and also have arrays of the same widths and ranges. */
  @SuppressWarnings("ReferenceEquality")
  public boolean sameLayout(ValueType other) {
    if (this == other) {
      return true;
    }
    if (!equals(other)) {
      return false;
    }
    for (int i = 0; i < leaves.length; i++) {
      ValueType a = leaves[i];
      ValueType b = other.leaves[i];
      if (a.width != b.width
          || !a.range.equals(b.range)
          || (a.element != null && !a.element.sameLayout(b.getElement()))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean equals(@Nullable Object object) {
    if (this == object) {
      return true;
    }
    if (!(object instanceof ValueType other)
        || kind != other.kind
        || optional != other.optional
        || set != other.set
        || oneOf != other.oneOf
        || fields.size() != other.fields.size()
        || !Objects.equals(element, other.element)) {
      return false;
    }
    for (Field field : fields) {
      Field twin = other.field(field.name);
      if (twin == null || !field.type.equals(twin.type)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind.name(), fieldsByName.keySet(), element);
  }

  /** The type as it is written in a world spec. */
  @Override
  public String toString() {
    if (optional) {
      return required + "?";
    }
    return switch (kind) {
      case LIST -> (set ? "set<" : "list<") + element + ">";
      case MAP -> "map<" + element + ">";
      case STRUCT ->
          fields.stream()
              .map(field -> field.name + ": " + (oneOf ? field.type.required : field.type))
              .collect(Collectors.joining(", ", oneOf ? "oneOf{" : "{", "}"));
      default -> Names.fold(kind.name());
    };
  }
}
