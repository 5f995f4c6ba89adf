package dev.orrery.service.commands;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Capture;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.data.EntityTable;
import dev.orrery.spec.data.Json;
import dev.orrery.spec.model.FilterSpec;
import dev.orrery.spec.model.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Which entities a query lists, and what it shows of them.
 *
 * @param select the components to show; null for all
 * @param ofGroup whether the filter's group is the thing asked for, and so must exist and is shown
 */
public record Listing(
    FilterSpec filter, @Nullable List<String> select, long after, int limit, boolean ofGroup) {
  Map<String, @Nullable Object> page(Simulation simulation) {
    Map<String, @Nullable Object> page = heading(simulation);
    List<String> warnings = warnings(simulation);
    Group matches = simulation.select(filter);
    List<Entity> entities = matches.page(after, limit + 1);
    boolean more = limit > 0 && entities.size() > limit;
    page.put("total", matches.count());
    page.put(
        "entities", capture(simulation, entities.subList(0, Math.min(limit, entities.size()))));
    page.put("next", more ? entities.get(limit - 1) : null);
    page.put("warnings", warnings);
    return page;
  }

  /** The columns are the components that are named or that any match holds. */
  EntityTable table(Simulation simulation) {
    heading(simulation);
    warnings(simulation);
    Capture entities = capture(simulation, simulation.select(filter).page(after, limit));
    Set<String> wanted = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    wanted.addAll(select != null ? select : simulation.resolve(filter).with());
    wanted.addAll(entities.getTypes().keySet());
    Map<String, Type> columns = simulation.components();
    columns.keySet().removeIf(name -> !wanted.contains(name));
    return new EntityTable(entities, columns);
  }

  private Map<String, @Nullable Object> heading(Simulation simulation) {
    Map<String, @Nullable Object> heading = Json.object("tick", simulation.world().getTick());
    if (ofGroup) {
      String name = requireNonNull(filter.group());
      heading.put("name", name);
      heading.putAll(simulation.groups().get(name, WorldException.Kind.NOT_FOUND).describe());
    }
    return heading;
  }

  private List<String> warnings(Simulation simulation) {
    List<String> names = new ArrayList<>(simulation.resolve(filter).names());
    names.addAll(select == null ? List.of() : select);
    return simulation.checkNames(names);
  }

  private Capture capture(Simulation simulation, List<Entity> entities) {
    World world = simulation.world();
    return select == null ? world.capture(entities) : world.capture(entities, select);
  }
}
