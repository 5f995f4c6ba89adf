package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.hierarchy.Hierarchy;
import dev.orrery.hierarchy.TreeRow;
import dev.orrery.hierarchy.TreeView;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.model.Simulation;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The reads that return parts of the entity hierarchy. */
public sealed interface TreeRead extends Read<Object> {
  /**
   * An entity's position in the hierarchy, including its parent, children, ancestors and linked
   * entities.
   */
  record Place(String entity) implements TreeRead {
    @Override
    public Object from(Simulation simulation) {
      return ReplyForms.hierarchy(simulation.world(), simulation.entity(entity));
    }
  }

  /**
   * The children of an entity, or all its descendants in pre-order, optionally filtered by name and
   * components.
   */
  record Children(String parent, boolean recursive, @Nullable String name, List<String> with)
      implements TreeRead {
    @Override
    public Object from(Simulation simulation) {
      World world = simulation.world();
      Hierarchy hierarchy = Hierarchy.of(world);
      Entity root = simulation.entity(parent);
      List<String> warnings = simulation.filters().checkNames(with);
      List<Entity> found =
          (recursive ? hierarchy.descendants(root) : hierarchy.children(root))
              .stream()
                  .filter(entity -> name == null || name.equals(hierarchy.name(entity)))
                  .filter(
                      entity ->
                          with.stream().allMatch(component -> world.contains(entity, component)))
                  .toList();
      return Json.object(
          "tick",
          world.getTick(),
          "entities",
          simulation.capture(found, null),
          "warnings",
          warnings);
    }
  }

  /**
   * A page of the rows of a tree view.
   *
   * @param expanded the ids and keys of the expanded nodes, or "*" for all. Entities that no longer
   *     exist are ignored
   */
  record Rows(Set<String> expanded, int offset, int limit) implements TreeRead {
    @Override
    public Object from(Simulation simulation) {
      World world = simulation.world();
      TreeView view = Hierarchy.of(world).treeView(offset, limit, node -> isExpanded(world, node));
      List<?> rows = view.getRows().stream().map(row -> describe(world, row)).toList();
      return Json.object("tick", world.getTick(), "total", view.getTotal(), "rows", rows);
    }

    private boolean isExpanded(World world, Entity node) {
      String key = world.keyOf(node);
      return expanded.contains("*")
          || expanded.contains(Long.toString(node.id()))
          || (key != null && expanded.contains(key));
    }

    private static Object describe(World world, TreeRow row) {
      return Json.object(
          "id", row.entity(),
          "key", world.keyOf(row.entity()),
          "name", Hierarchy.of(world).name(row.entity()),
          "depth", row.depth(),
          "hasChildren", row.hasChildren(),
          "expanded", row.expanded());
    }
  }
}
