package dev.orrery.spec.internal.data;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Capture;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.EntityState;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Exports entities as a CSV table, with one row for each entity and one column for each leaf field.
 */
public final class EntityTable implements Csv.Table {
  private final Capture entities;
  private final List<String> fields;
  private final List<String> warnings;
  private final Map<String, Type> components = new LinkedHashMap<>();

  private final Map<String, List<@Nullable Object>> computed;

  /** A table of these entities, with columns for these components. */
  public EntityTable(Capture entities, Map<String, Type> components) {
    this(entities, components, Map.of(), List.of(), List.of());
  }

  /**
   * Creates a table that also has computed columns, each with a value for every entity.
   *
   * @param fields dotted paths that restrict their components to just those fields
   */
  public EntityTable(
      Capture entities,
      Map<String, Type> components,
      Map<String, List<@Nullable Object>> computed,
      List<String> fields,
      List<String> warnings) {
    this.fields = fields;
    this.warnings = warnings;
    this.computed = computed;
    this.entities = entities;
    this.components.putAll(components);
    this.components.entrySet().removeIf(entry -> !Json.shows(entry.getKey(), entry.getValue()));
  }

  /** Returns the entities, one for each row. */
  public Capture entities() {
    return entities;
  }

  /** Returns warnings about names that were requested but are not in the table. */
  public List<String> warnings() {
    return warnings;
  }

  private boolean shows(String column) {
    String component = column.split("\\.", 2)[0];
    return fields.stream().noneMatch(field -> ImportColumn.overlap(field, component))
        || fields.stream().anyMatch(field -> ImportColumn.overlap(field, column));
  }

  private static List<@Nullable Object> pick(List<@Nullable Object> cells, int[] columns) {
    return columns.length == cells.size()
        ? cells
        : IntStream.of(columns).<@Nullable Object>mapToObj(cells::get).toList();
  }

  @Override
  public void writeTo(Csv csv) throws IOException {
    List<@Nullable Object> cells = new ArrayList<>(List.of("id", "key"));
    components.forEach((name, type) -> addHeaders(name, type, cells));
    cells.addAll(computed.keySet());
    int[] shown =
        IntStream.range(0, cells.size()).filter(i -> shows(String.valueOf(cells.get(i)))).toArray();
    csv.row(pick(cells, shown));
    int row = 0;
    for (EntityState entity : entities) {
      cells.clear();
      cells.add(entity.getEntity().id());
      cells.add(entity.getKey());
      components.forEach((name, type) -> addCells(type, entity.getOrNull(name), cells));
      for (List<@Nullable Object> column : computed.values()) {
        cells.add(column.get(row));
      }
      row++;
      csv.row(pick(cells, shown));
    }
  }

  private static void addHeaders(String path, Type type, List<@Nullable Object> cells) {
    if (type.getFields().isEmpty()) {
      cells.add(path);
    }
    type.getFields().forEach((name, field) -> addHeaders(path + "." + name, field, cells));
  }

  private void addCells(Type type, @Nullable Object value, List<@Nullable Object> cells) {
    Map<String, Type> fields = type.getFields();
    if (fields.isEmpty()) {
      cells.add(value == null ? null : cell(type, value));
    }
    fields.forEach((name, field) -> addCells(field, member(value, name), cells));
  }

  private Object cell(Type type, Object value) {
    return switch (type.getKind()) {
      case TAG -> true;
      case LIST, MAP, JSON -> new Csv.AsJson(withKeys(value));
      default -> requireNonNull(withKeys(value));
    };
  }

  /**
   * Replaces each entity reference with its key, if it has one, because a key stays valid in
   * another world.
   */
  private @Nullable Object withKeys(@Nullable Object value) {
    if (value instanceof Entity entity) {
      return Objects.requireNonNullElse(entities.keyOf(entity), entity.id());
    } else if (value instanceof Map<?, ?> struct) {
      Map<Object, @Nullable Object> fields = new LinkedHashMap<>();
      struct.forEach((name, field) -> fields.put(name, withKeys(field)));
      return fields;
    }
    return value instanceof List<?> list ? list.stream().map(this::withKeys).toList() : value;
  }

  private static @Nullable Object member(@Nullable Object value, String name) {
    if (value instanceof Vec2 v) {
      return name.equals("x") ? v.x() : v.y();
    } else if (value instanceof Vec3 v) {
      return name.equals("x") ? v.x() : name.equals("y") ? v.y() : v.z();
    }
    return value instanceof Map<?, ?> struct ? struct.get(name) : null;
  }
}
