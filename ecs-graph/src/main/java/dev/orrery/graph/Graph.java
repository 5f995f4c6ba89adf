package dev.orrery.graph;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Query;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A directed graph whose nodes are a world's entities, and whose edges, the <i>relations</i>, are
 * entities too. It holds at most one for each ordered pair. Loops are allowed, and a relation may
 * be the end of another. Despawning either end despawns the relation.
 *
 * <p>In a system or an open query, spawning and despawning are commands. Looking up a pair, or the
 * ends of a relation, sees those that wait; lists do not. Lists are immutable copies in id order,
 * and include hidden relations unless a query chooses them.
 */
public final class Graph {
  private final World world;
  private final String name;
  private final Relations<?> relations;

  private Graph(World world, String name, Relations<?> relations) {
    this.world = world;
    this.name = name;
    this.relations = relations;
  }

  /**
   * The graph of this name, which is empty until it gets a relation. Names are case-sensitive.
   *
   * @throws WorldException unless the name is {@code [A-Za-z0-9][A-Za-z0-9_-]*}, up to 64
   *     characters
   * @throws IllegalStateException if the world has no {@link GraphModule}
   */
  public static Graph of(World world, String name) {
    Graphs.checkName(name);
    return new Graph(world, name, Graphs.of(world).relationsOf(name));
  }

  /** The number of relations of each graph that has any, by name. It reads them all. */
  public static SortedMap<String, Integer> relationCounts(World world) {
    return Graphs.of(world).relationCounts();
  }

  /** Its name. */
  public String getName() {
    return name;
  }

  /** The world of its nodes. */
  public World getWorld() {
    return world;
  }

  /** The world of its relations: that of its nodes, unless it was given a second one. */
  public World getRelationWorld() {
    return relations.world;
  }

  // One pair

  /** The relation from start to end, or null. */
  public @Nullable Entity find(Entity start, Entity end) {
    return relations.find(new Relation(name, start, end));
  }

  /** Whether there is a relation from start to end, so that {@link #getOrSpawn} would find it. */
  public boolean contains(Entity start, Entity end) {
    return find(start, end) != null;
  }

  /**
   * The relation from start to end, spawned now if there is none.
   *
   * @throws WorldException if an end is dead
   */
  public Entity getOrSpawn(Entity start, Entity end) {
    Entity found = find(start, end);
    return found != null ? found : spawn(start, end);
  }

  /**
   * Spawns the relation from start to end, with these typed components.
   *
   * @throws WorldException if there is one already, or an end is dead
   */
  public Entity spawn(Entity start, Entity end, Object... components) {
    return relations.spawn(new Relation(name, start, end), components);
  }

  /** Despawns the relation from start to end. False if there is none. */
  public boolean despawn(Entity start, Entity end) {
    Entity relation = find(start, end);
    return relation != null && relations.world.despawn(relation);
  }

  // One relation

  /** Whether this entity of the relation world is a relation of this graph. */
  public boolean isRelation(Entity entity) {
    return read(entity) != null;
  }

  /**
   * Where a relation comes from.
   *
   * @throws WorldException if the entity is no relation of this graph
   */
  public Entity start(Entity relation) {
    return require(relation).start();
  }

  /**
   * Where a relation goes.
   *
   * @throws WorldException if the entity is no relation of this graph
   */
  public Entity end(Entity relation) {
    return require(relation).end();
  }

  /**
   * The other end of a relation; of a loop, the same.
   *
   * @throws WorldException if the node is neither of its ends
   */
  public Entity opposite(Entity relation, Entity node) {
    Relation ends = require(relation);
    if (node.equals(ends.start())) {
      return ends.end();
    } else if (node.equals(ends.end())) {
      return ends.start();
    }
    throw WorldException.invalid(
        "Cannot find the opposite of %s: the relation goes from %s to %s. Give one of those."
            .formatted(node, ends.start(), ends.end()));
  }

  /** The relation that goes the other way, spawned now if there is none. A loop is its own. */
  public Entity getOrSpawnInverse(Entity relation) {
    Relation ends = require(relation);
    return getOrSpawn(ends.end(), ends.start());
  }

  // Many relations

  /** The relations that start at a node. It costs in proportion to those it has in all graphs. */
  public List<Entity> outgoing(Entity node) {
    return own(relations.byStart.holders(node));
  }

  /** The relations that end at a node. It costs in proportion to those it has in all graphs. */
  public List<Entity> incoming(Entity node) {
    return own(relations.byEnd.holders(node));
  }

  /** All its relations. */
  public List<Entity> relations() {
    return relations(relations.all());
  }

  /** Its relations that match a query of the relation world. */
  public List<Entity> relations(Query<?> filter) {
    return own(matching(filter).toList());
  }

  /** Groups by node the relations that match a query of the relation world. */
  public Join join(Query<?> filter, JoinMode mode) {
    return Join.of(this, relations(filter), mode);
  }

  Query<?> matching(Query<?> filter) {
    return relations.among(filter);
  }

  private List<Entity> own(List<Entity> candidates) {
    List<Entity> own = new ArrayList<>();
    for (Entity candidate : candidates) {
      if (isRelation(candidate)) {
        own.add(candidate);
      }
    }
    return Collections.unmodifiableList(own);
  }

  private @Nullable Relation read(Entity entity) {
    Relation relation = relations.read(entity);
    return relation != null && relation.graph().equals(name) ? relation : null;
  }

  private Relation require(Entity entity) {
    Relation relation = read(entity);
    if (relation == null) {
      throw new WorldException(
          WorldException.Kind.NOT_FOUND,
          "Cannot read the ends of %s: it is no living relation of '%s'. Check graph.isRelation first."
              .formatted(entity, name));
    }
    return relation;
  }
}
