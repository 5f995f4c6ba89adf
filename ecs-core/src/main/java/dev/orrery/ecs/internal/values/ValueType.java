package dev.orrery.ecs.internal.values;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Type.Kind;
import dev.orrery.ecs.WorldException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A {@code Type} together with the way that its values are stored: one array for each <i>leaf</i>,
 * which is a field that has no fields of its own. Two types are equal when they describe the same
 * data, even if their arrays differ in width. {@link #sameLayout} tells those apart.
 */
public final class ValueType {

  public static final ValueType TAG = new ValueType(Kind.TAG, List.of());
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
  private static final int MAX_LIST_DEPTH = 8;
  private static final List<ValueType> NAMED =
      List.of(TAG, BOOL, INT, FLOAT, STRING, ENTITY, VEC2, VEC3, JSON);

  /** A field, whose leaves are those of its struct from {@code offset} on. */
  public record Field(String name, ValueType type, int offset) {}

  /** The narrowing of a Java number or enum: the values from min to max, and an enum's names. */
  public record Range(long min, long max, List<String> constants) {
    static final Range ALL = new Range(Long.MIN_VALUE, Long.MAX_VALUE, List.of());
  }

  public final Kind kind;
  public final Width width;
  public final Range range;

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
  private final int depth;

  private ValueType(Kind kind, Width width, Range range, @Nullable ValueType element) {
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

  private ValueType(Kind kind, List<Field> fields) {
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

  /** The depth of a type that holds this one. Its bound is that of every recursion over types. */
  private int depthAround() {
    if (depth == Place.MAX_DEPTH) {
      throw new WorldException(
          WorldException.Kind.LIMIT, "A type may nest " + depth + " levels deep. Flatten it.");
    }
    return depth + 1;
  }

  private static ValueType leaf(Kind kind, Width width) {
    return new ValueType(kind, width, Range.ALL, null);
  }

  public static ValueType integer(long min, long max) {
    Width width = max > Integer.MAX_VALUE ? Width.LONG : Width.INT;
    return new ValueType(Kind.INT, width, new Range(min, max, List.of()), null);
  }

  public static ValueType oneOf(List<String> constants) {
    return new ValueType(
        Kind.STRING, Width.INT, new Range(0, constants.size() - 1L, constants), null);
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
    return new ValueType(kind, List.copyOf(laidOut));
  }

  private static Kind kindOfStruct(SortedMap<String, ValueType> fields) {
    if (!fields.values().stream().allMatch(type -> type.kind == Kind.FLOAT)) {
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
    if (element.kind == Kind.TAG) {
      throw WorldException.invalid("A list cannot hold tags. Use an int to count them.");
    }
    return element.opaque ? OBJECT : new ValueType(Kind.LIST, Width.OBJECT, Range.ALL, element);
  }

  /** The type with this name, such as {@code float} or {@code list<vec2>}. */
  public static ValueType parse(String name) {
    String rest = Names.fold(name).strip();
    int depth = 0;
    for (; depth < MAX_LIST_DEPTH && rest.startsWith("list<") && rest.endsWith(">"); depth++) {
      rest = rest.substring("list<".length(), rest.length() - 1).strip();
    }
    List<String> known = new ArrayList<>(NAMED.stream().map(ValueType::toString).toList());
    if (!known.contains(rest)) {
      known.add("list<float>");
      throw WorldException.unknown(WorldException.Kind.INVALID, "type", rest, known);
    }
    ValueType type = NAMED.get(known.indexOf(rest));
    for (; depth > 0; depth--) {
      type = list(type);
    }
    return type;
  }

  /** The fields of a struct or vector in the order declared; empty for other types. */
  public Map<String, ValueType> getFields() {
    Map<String, ValueType> named = new LinkedHashMap<>();
    fields.forEach(field -> named.put(field.name, field.type));
    return Collections.unmodifiableMap(named);
  }

  /** The type of a list's elements. */
  public ValueType getElement() {
    if (element == null) {
      throw new IllegalStateException(this + " is no list, so it has no element type.");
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

  /** Whether this has all the fields of {@code older}, unchanged, and perhaps more. */
  public boolean extendsType(ValueType older) {
    if (equals(older) || older.kind != Kind.STRUCT) {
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
    if (kind != Kind.STRUCT) {
      return this;
    }
    Map<String, ValueType> merged = new LinkedHashMap<>(getFields());
    for (Field added : newer.fields) {
      Field old = field(added.name);
      merged.put(
          old == null ? added.name : old.name,
          old == null ? added.type : old.type.widen(added.type));
    }
    return struct(merged);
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
    return switch (kind) {
      case LIST -> "list<" + element + ">";
      case STRUCT ->
          fields.stream()
              .map(field -> field.name + ": " + field.type)
              .collect(Collectors.joining(", ", "{", "}"));
      default -> Names.fold(kind.name());
    };
  }
}
