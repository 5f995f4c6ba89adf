package dev.orrery.spec.internal.commands;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Capture;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.EntityState;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.EntityTable;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.TypeSpec;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.model.FilterSpec;
import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * An entity query: which entities to list, in what order, and what to return for each. The result
 * is a page for a JSON reply or a table for CSV.
 *
 * @param select the components to return; null for all
 * @param columns expressions to evaluate for each entity, by column name
 * @param sorting null for id order
 */
public record Listing(
    QueryScope scope,
    FilterSpec filter,
    @Nullable List<String> select,
    Map<String, Expression> columns,
    @Nullable Sorting sorting,
    long after,
    int limit) {
  private record Found(int total, Page page) {}

  Map<String, @Nullable Object> page(Simulation simulation) {
    Map<String, @Nullable Object> page = heading(simulation);
    List<String> warnings = new ArrayList<>(warnings(simulation, select));
    AtomicReference<Found> result = new AtomicReference<>();
    warnings.addAll(simulation.context().warnings().during(() -> result.set(find(simulation))));
    Found found = requireNonNull(result.get());
    page.put("total", found.total);
    Capture entities = simulation.capture(found.page.entities(), select);
    page.put(
        "entities",
        columns.isEmpty()
            ? entities
            : withColumns(entities, compute(simulation, found.page.entities())));
    page.put("next", found.page.next());
    page.put("warnings", warnings);
    return page;
  }

  /**
   * Returns the result as a table. It has columns for the selected components. With no selection,
   * it has those that the filter requires or that any listed entity holds.
   */
  EntityTable table(Simulation simulation) {
    heading(simulation);
    List<String> fields =
        select == null
            ? List.of()
            : select.stream().filter(path -> isField(simulation, path)).toList();
    List<String> selected =
        select == null
            ? null
            : select.stream()
                .map(path -> fields.contains(path) ? path.split("\\.", 2)[0] : path)
                .toList();
    List<String> warnings = warnings(simulation, selected);
    List<Entity> listed = find(simulation).page.entities();
    Capture entities = simulation.capture(listed, selected);
    Set<String> wanted = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    wanted.addAll(selected != null ? selected : simulation.filters().resolve(filter).with());
    wanted.addAll(entities.getTypes().keySet());
    Map<String, Type> components = simulation.context().components();
    components.keySet().removeIf(name -> !wanted.contains(name));
    for (String name : columns.keySet()) {
      if (name.equals("id") || name.equals("key") || components.containsKey(name)) {
        throw WorldException.invalid(
            "The table has a column '"
                + name
                + "' already. Use another name, or leave the component out of select.");
      }
    }
    return new EntityTable(
        entities,
        components,
        compute(simulation, listed),
        fields.isEmpty() ? fields : requireNonNull(select),
        warnings);
  }

  private static boolean isField(Simulation simulation, String path) {
    return path.contains(".") && TypeSpec.at(simulation.world(), path) != null;
  }

  private Map<String, List<@Nullable Object>> compute(
      Simulation simulation, List<Entity> entities) {
    Map<String, List<@Nullable Object>> values = new LinkedHashMap<>();
    columns.forEach(
        (name, expression) ->
            values.put(name, ReplyForms.column(simulation.context(), expression, entities)));
    return values;
  }

  private static List<Object> withColumns(
      Capture entities, Map<String, List<@Nullable Object>> values) {
    List<Object> shown = new ArrayList<>();
    for (EntityState state : entities) {
      Map<String, @Nullable Object> cells = new LinkedHashMap<>();
      values.forEach((name, column) -> cells.put(name, column.get(shown.size())));
      Map<String, @Nullable Object> entity = Json.entity(state);
      entity.put("columns", cells);
      shown.add(entity);
    }
    return shown;
  }

  private Found find(Simulation simulation) {
    if (sorting != null) {
      List<Entity> sorted = sorting.apply(simulation.context(), scan(simulation));
      return new Found(sorted.size(), new Page(Page.of(sorted, limit).entities(), null));
    }
    if (!(scope instanceof QueryScope.Relations)
        && simulation.filters().resolve(filter).where().isEmpty()) {
      Group group = simulation.filters().select(filter);
      return new Found(
          group.count(), Page.of(group.page(after, Math.max(limit, limit + 1)), limit));
    }
    Object question = List.of(scope, filter);
    long[] kept = simulation.scans().find(question, long[].class);
    long[] ids = kept != null ? kept : Page.idsOf(scan(simulation));
    Page page = Page.of(ids, after, limit);
    if (kept == null && page.next() != null && simulation.filters().isRepeatable(filter)) {
      simulation.scans().keep(question, ids, ids.length);
    }
    return new Found(ids.length, page);
  }

  /** Returns all matching entities, in id order. */
  private List<Entity> scan(Simulation simulation) {
    Group group = simulation.filters().select(filter);
    List<Entity> candidates =
        scope instanceof QueryScope.Relations relations
            ? relations.matching(simulation, group)
            : group.toList();
    return simulation.filters().passing(filter, candidates);
  }

  private Map<String, @Nullable Object> heading(Simulation simulation) {
    Map<String, @Nullable Object> heading = Json.object("tick", simulation.world().getTick());
    if (scope instanceof QueryScope.NamedGroup) {
      String name = requireNonNull(filter.group());
      heading.put("name", name);
      heading.putAll(
          simulation.filters().groups().get(name, WorldException.Kind.NOT_FOUND).describe());
    }
    return heading;
  }

  private List<String> warnings(Simulation simulation, @Nullable List<String> selected) {
    List<String> names = new ArrayList<>(simulation.filters().resolve(filter).names());
    names.addAll(selected == null ? List.of() : selected);
    return simulation.filters().checkNames(names);
  }
}
