package dev.orrery.spec.internal.oracle;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Geometry;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import dev.orrery.ecs.World;
import dev.orrery.graph.Graph;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.Specs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A world as plain maps. */
final class Model {
  static final Geometry GEOMETRY = Geometry.bounded(8, 6).wrapping();
  static final List<String> COMPONENTS =
      List.of("b", "es", "f", "n", "position", "s", "st", "t", "tag", "v", "xs");
  static final List<Long> INTS =
      List.of(0L, 1L, 2L, 3L, -1L, -7L, 5L, 12L, Long.MAX_VALUE, Long.MIN_VALUE);
  static final List<Double> FLOATS =
      List.of(
          0.0,
          -0.0,
          0.5,
          1.0,
          -2.5,
          2.5,
          3.0,
          0.1,
          4.25,
          1e300,
          Double.NaN,
          Double.POSITIVE_INFINITY,
          Double.NEGATIVE_INFINITY);
  static final List<String> STRINGS = List.of("", "a", "ab", "ba", "k1", "k2", "é😀");

  private static final String SPEC =
      """
      dt: 0.25
      space: {size: [8, 6], wrap: true}
      layers: {heat: float}
      components:
        {b: bool, es: list<entity>, f: float, n: int, position: vec2, s: string,
         st: {a: int, w: float}, t: entity, tag: tag, v: vec3, xs: list<int>}
      resources: {n: {type: int, value: 3}, f: 0.5, t: {type: entity, value: null}}
      """;

  final Map<Entity, Map<String, Object>> rows = new TreeMap<>();
  final Map<String, Object> resources = new HashMap<>(Map.of("n", 3L, "f", 0.5));
  final Map<Entity, String> keys = new HashMap<>();
  final Map<Entity, Entity> parents = new HashMap<>();

  /** The start and the end of each relation. */
  final Map<Entity, List<Entity>> relations = new HashMap<>();

  final double[] heat = new double[8 * 6];

  final Simulation simulation = Specs.world(SPEC);
  long tick;
  private long lastId;

  /** A random world, in some of which references are dead, and its real twin. */
  Model(Random random) {
    simulation
        .context()
        .bounds()
        .splitMethodsAt(random.nextBoolean() ? 1500 : 40 + random.nextInt(200));
    World world = simulation.world();
    List<Entity> all = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      all.add(spawn());
      keys.put(all.get(i), "k" + i);
      world.blueprint().key("k" + i).spawn();
    }
    for (Entity entity : all) {
      for (String name : COMPONENTS) {
        if (random.nextInt(4) > 0) {
          rows.get(entity).put(name, value(random, name, all));
        }
      }
      world.patch(entity, rows.get(entity));
      if (entity.id() > 4 && random.nextBoolean()) {
        parents.put(entity, any(random, all.subList(0, all.indexOf(entity))));
        world.set(entity, "parent", parents.get(entity));
      }
      if (random.nextBoolean()) {
        Entity end = any(random, all);
        relate(entity, end);
        Graph.of(world, "g").spawn(entity, end);
      }
    }
    Arrays.setAll(heat, cell -> any(random, FLOATS));
    System.arraycopy(heat, 0, world.getLayers().get("heat").writeDoubles(), 0, heat.length);
    resources.put("t", any(random, all));
    world.getResources().set("t", resources.get("t"));
    Entity doomed = any(random, all);
    despawn(doomed);
    world.despawn(doomed);
    world.flush();
  }

  static <T> T any(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Object value(Random random, String name, List<Entity> all) {
    return switch (name) {
      case "b" -> random.nextBoolean();
      case "es" -> Stream.generate(() -> any(random, all)).limit(random.nextInt(4)).toList();
      case "f" -> any(random, FLOATS);
      case "n" -> any(random, INTS);
      case "position" -> new Vec2(random.nextInt(16) / 2.0, random.nextInt(6));
      case "s" -> any(random, STRINGS);
      case "st" -> Map.of("a", any(random, INTS), "w", any(random, FLOATS));
      case "t" -> any(random, all);
      case "tag" -> Map.of();
      case "v" -> new Vec3(any(random, FLOATS), random.nextInt(3), 1);
      default -> Stream.generate(() -> any(random, INTS)).limit(random.nextInt(4)).toList();
    };
  }

  void define(Map<String, Object> functions) {
    Node.root(functions).members().forEach(simulation.context().functions()::put);
  }

  /** The number of the cell in which a point lies; null if it is not finite. */
  static Integer cellAt(Object point) {
    Vec2 at = GEOMETRY.confine((Vec2) point);
    return Double.isFinite(at.x() + at.y()) ? 8 * (int) at.y() + (int) at.x() : null;
  }

  /** The other cells in reach of the one in which a point lies. */
  static List<Vec2> cellsAround(Object point, double radius) {
    Integer centre = cellAt(point);
    if (centre == null) {
      return null;
    }
    Vec2 from = new Vec2(centre % 8, Math.floorDiv(centre, 8));
    List<Vec2> cells = new ArrayList<>();
    for (int up = -3; up < 3; up++) {
      for (int across = -4; across < 4; across++) {
        if ((across != 0 || up != 0) && Math.hypot(across, up) <= radius) {
          cells.add(GEOMETRY.confine(new Vec2(from.x() + across, from.y() + up)));
        }
      }
    }
    return cells;
  }

  List<Entity> neighbours(Object node) {
    return where(
        e ->
            relationsAt(0, node).stream().anyMatch(r -> relations.get(r).get(1).equals(e))
                || relationsAt(1, node).stream().anyMatch(r -> relations.get(r).get(0).equals(e)));
  }

  Entity spawn() {
    Entity entity = new Entity(++lastId);
    rows.put(entity, new TreeMap<>());
    return entity;
  }

  Entity relate(Entity start, Entity end) {
    List<Entity> ends = List.of(start, end);
    Entity relation =
        where(e -> ends.equals(relations.get(e))).stream().findFirst().orElseGet(this::spawn);
    relations.put(relation, ends);
    return relation;
  }

  void despawn(Entity entity) {
    if (rows.remove(entity) != null) {
      where(
              e ->
                  entity.equals(parents.get(e))
                      || relations.getOrDefault(e, List.of()).contains(entity))
          .forEach(this::despawn);
    }
  }

  List<Entity> where(Predicate<Entity> test) {
    return rows.keySet().stream().filter(test).toList();
  }

  boolean has(Object entity, String name) {
    return rows.getOrDefault((Entity) entity, Map.of()).containsKey(name);
  }

  /** A component as expressions see it. */
  Object read(Object entity, String name) {
    Map<String, Object> row = rows.get((Entity) entity);
    if (row == null) {
      return null;
    }
    return name.equals("tag") ? (Object) row.containsKey(name) : living(row.get(name));
  }

  Object living(Object value) {
    if (value instanceof List<?> list) {
      return list.stream().filter(element -> living(element) != null).toList();
    }
    return value instanceof Entity entity && !rows.containsKey(entity) ? null : value;
  }

  List<Entity> children(Object parent) {
    return where(e -> parent.equals(parents.get(e)));
  }

  List<Entity> descendants(Object root) {
    return children(root).stream()
        .flatMap(child -> Stream.concat(Stream.of(child), descendants(child).stream()))
        .toList();
  }

  long depth(Object entity) {
    Entity parent = parents.get((Entity) entity);
    return parent == null ? 0 : 1 + depth(parent);
  }

  /** The relations that have the node as their start (0) or their end (1). */
  List<Entity> relationsAt(int end, Object node) {
    return where(e -> relations.containsKey(e) && relations.get(e).get(end).equals(node));
  }

  List<Entity> near(Entity self, Object point, double radius) {
    return where(
        e ->
            !e.equals(self)
                && read(e, "position") instanceof Vec2 at
                && GEOMETRY.distance((Vec2) point, at) <= radius);
  }
}
