package dev.orrery.graph;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Query;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * Relations grouped by node, as they were when they were joined. It never changes and opens no
 * query, so a loop over it may change the world.
 */
public final class Join implements Iterable<Entity> {
  private final World world;
  private final NavigableMap<Entity, List<Entity>> groups;

  private Join(World world, NavigableMap<Entity, List<Entity>> groups) {
    this.world = world;
    this.groups = groups;
  }

  static Join of(Graph graph, List<Entity> relations, JoinMode mode) {
    NavigableMap<Entity, List<Entity>> groups = new TreeMap<>();
    for (Entity relation : relations) {
      Entity start = mode == JoinMode.END ? null : graph.start(relation);
      Entity end = mode == JoinMode.START ? null : graph.end(relation);
      if (start != null) {
        groups.computeIfAbsent(start, node -> new ArrayList<>(2)).add(relation);
      }
      if (end != null && !end.equals(start)) {
        groups.computeIfAbsent(end, node -> new ArrayList<>(2)).add(relation);
      }
    }
    return new Join(graph.getWorld(), groups);
  }

  /** Only the nodes that match a query of their world now. */
  public Join narrow(Query<?> nodes) {
    if (!world.owns(nodes)) {
      throw WorldException.invalid(
          "Cannot choose nodes by a query of another world. Query graph.getWorld().");
    }
    NavigableMap<Entity, List<Entity>> kept = new TreeMap<>(groups);
    kept.keySet().removeIf(node -> !nodes.contains(node));
    return new Join(world, kept);
  }

  /** The nodes that have relations, in id order. */
  public List<Entity> nodes() {
    return List.copyOf(groups.keySet());
  }

  /** The first {@code limit} nodes whose id is above {@code afterId}. */
  public List<Entity> page(long afterId, int limit) {
    if (limit < 0) {
      throw WorldException.invalid("Cannot list " + limit + " nodes: the limit must be 0 or more.");
    }
    return groups.tailMap(new Entity(afterId), false).keySet().stream().limit(limit).toList();
  }

  /** A node's relations in id order; none if it is not one of the nodes. */
  public List<Entity> relations(Entity node) {
    return Collections.unmodifiableList(groups.getOrDefault(node, List.of()));
  }

  /** Calls back for each node, with its relations. */
  public void each(BiConsumer<Entity, List<Entity>> action) {
    groups.forEach(
        (node, relations) -> action.accept(node, Collections.unmodifiableList(relations)));
  }

  /** Goes through {@link #nodes}. */
  @Override
  public Iterator<Entity> iterator() {
    return Collections.unmodifiableSet(groups.keySet()).iterator();
  }
}
