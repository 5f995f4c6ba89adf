package dev.orrery.spec.internal.data;

import dev.orrery.ecs.Type;
import dev.orrery.spec.internal.data.ImportColumn.Role;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Makes sure that the components of a CSV import get the types that its columns need.
 *
 * <p>A world infers a struct's type from its first value, but a row may have empty cells. So this
 * class supplies a complete sample value for each new struct, marks missing fields as null, and
 * builds the declarations for the types that the request specifies.
 */
final class ImportSchema {
  private final List<ImportColumn> columns;
  private final ColumnTypes world;

  /**
   * {@code asked} holds the components that the request declares, and {@code unseen} the structs
   * for which no sample has been made yet.
   */
  private final Set<String> asked = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  private final Set<String> unseen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** The columns whose fields cannot be null. */
  private final Set<ImportColumn> required = new HashSet<>();

  /** The columns that were empty in a row that had other fields of the same struct. */
  private final Set<ImportColumn> gappy = new HashSet<>();

  ImportSchema(List<ImportColumn> all, ColumnTypes world, ImportOptions options) {
    this.columns = all.stream().filter(column -> column.role == Role.DATA).toList();
    this.world = world;
    columns.stream()
        .filter(column -> options.types().containsKey(column.name))
        .forEach(column -> asked.add(column.component()));
    Map<String, Set<String>> fields = new HashMap<>();
    columns.forEach(
        column ->
            fields
                .computeIfAbsent(ownerOf(column), owner -> new HashSet<>())
                .add(fieldOf(column).toLowerCase(Locale.ROOT)));
    for (ImportColumn column : columns) {
      boolean declared = world.declared().contains(column.component());
      boolean axis =
          Set.of(Set.of("x", "y"), Set.of("x", "y", "z")).contains(fields.get(ownerOf(column)))
              && column.isNew;
      if (!column.type().isOptional()
          && (axis || isAxis(column) || (declared && column.declared != null))) {
        required.add(column);
      }
      if (column.declared == null
          && column.path.size() > 1
          && !declared
          && !asked.contains(column.component())) {
        unseen.add(column.component());
      }
    }
  }

  private static String ownerOf(ImportColumn column) {
    return String.join(".", column.path.subList(0, column.path.size() - 1))
        .toLowerCase(Locale.ROOT);
  }

  private static String fieldOf(ImportColumn column) {
    return column.path.get(column.path.size() - 1);
  }

  private boolean isAxis(ImportColumn column) {
    Type owner = world.types().get(column.component());
    for (int i = 1; owner != null && i < column.path.size() - 1; i++) {
      owner = TypeSpec.field(owner, column.path.get(i));
    }
    return owner != null
        && (owner.getKind() == Type.Kind.VEC2 || owner.getKind() == Type.Kind.VEC3);
  }

  /**
   * Returns a sample value with all fields for each struct that appears here for the first time.
   * Without it, the struct would take its type from a row that may lack fields.
   */
  Map<String, @Nullable Object> samplesFor(Map<String, @Nullable Object> components) {
    Map<String, @Nullable Object> samples = newMapping();
    if (unseen.stream().anyMatch(components::containsKey)) {
      for (ImportColumn column : columns) {
        if (column.declared == null
            && unseen.contains(column.component())
            && components.containsKey(column.component())) {
          put(samples, column.path, column.type().getKind() == Type.Kind.FLOAT ? (Object) 0.0 : "");
        }
      }
      samples.keySet().forEach(unseen::remove);
    }
    return samples;
  }

  /**
   * Sets to null each field that a new entity's row leaves empty, so that it reads as missing and
   * not as zero. A required field gets its default, and the line is noted for a warning.
   */
  void markMissing(Map<String, @Nullable Object> components, int line) {
    for (ImportColumn column : columns) {
      Map<String, @Nullable Object> owner =
          column.path.size() > 1 ? ownerIn(components, column) : null;
      if (owner == null || owner.containsKey(fieldOf(column)) || hasNeutralDefault(column.type())) {
        continue;
      }
      if (required.contains(column)) {
        column.firstDefaulted = column.firstDefaulted == 0 ? line : column.firstDefaulted;
      } else {
        owner.put(fieldOf(column), null);
        gappy.add(column);
      }
    }
  }

  /**
   * Returns the mapping that holds a column's field in this row. Returns null if the field needs no
   * marking, because its struct is absent as a whole, or is a map or a one-of.
   */
  private @Nullable Map<String, @Nullable Object> ownerIn(
      Map<String, @Nullable Object> components, ImportColumn column) {
    Type type = world.types().get(column.component());
    Map<String, @Nullable Object> owner = components;
    for (int i = 0; i < column.path.size() - 1; i++) {
      String step = column.path.get(i);
      type = i == 0 || type == null ? type : TypeSpec.field(type, step);
      boolean mayBeAbsent = i == 0 || (type != null && type.isOptional());
      if ((type != null
              && (type.isOneOf() || type.getKind() == Type.Kind.MAP)
              && i == column.path.size() - 2)
          || (mayBeAbsent && !(owner.get(step) instanceof Map))) {
        return null;
      }
      owner = branch(owner, step);
    }
    return owner;
  }

  /** Whether a type's default value means the same as an empty cell. */
  private static boolean hasNeutralDefault(Type type) {
    return !type.isOptional()
        && switch (type.getKind()) {
          case STRING, TAG, ENTITY, LIST, MAP, JSON -> true;
          default -> false;
        };
  }

  /**
   * Returns the types to declare before the rows are spawned, in the form of a spec. Call it only
   * after all rows have been read.
   */
  Map<String, @Nullable Object> declarations() {
    Map<String, @Nullable Object> types = newMapping();
    for (String component : asked) {
      Type known = world.types().get(component);
      if (known != null) {
        types.put(component, editable(known));
      }
    }
    for (ImportColumn column : columns) {
      if (asked.contains(column.component())) {
        put(
            types,
            column.path,
            column.type() + (gappy.contains(column) && !column.type().isOptional() ? "?" : ""));
      }
    }
    return types;
  }

  private static Object editable(Type type) {
    if (type.getFields().isEmpty() || type.isOptional() || type.isOneOf()) {
      return type.toString();
    }
    Map<String, @Nullable Object> fields = newMapping();
    type.getFields().forEach((name, field) -> fields.put(name, editable(field)));
    return fields;
  }

  static Map<String, @Nullable Object> newMapping() {
    return new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  }

  /** Puts a value at a path, and creates any missing mappings along it. */
  static void put(Map<String, @Nullable Object> root, List<String> path, @Nullable Object value) {
    Map<String, @Nullable Object> owner = root;
    for (int i = 0; i < path.size() - 1; i++) {
      owner = branch(owner, path.get(i));
    }
    owner.put(path.get(path.size() - 1), value);
  }

  private static Map<String, @Nullable Object> branch(
      Map<String, @Nullable Object> parent, String name) {
    return Node.root(parent.computeIfAbsent(name, absent -> newMapping())).map();
  }
}
