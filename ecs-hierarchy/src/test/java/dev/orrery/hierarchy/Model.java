package dev.orrery.hierarchy;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec3;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The hierarchy as the plainest code would keep it: nothing is indexed, and nothing is cached. */
final class Model {
  static final class Node {
    Entity parent;
    Entity link;
    Entity aim;
    Transform transform;
    boolean disabled;
    boolean prefab;

    Node copy() {
      Node copy = new Node();
      copy.parent = parent;
      copy.link = link;
      copy.aim = aim;
      copy.transform = transform;
      copy.disabled = disabled;
      copy.prefab = prefab;
      return copy;
    }
  }

  /** Siblings stand here in their order. */
  final List<Entity> order = new ArrayList<>();

  final Map<Entity, Node> nodes = new TreeMap<>();
  long nextId = 1;

  Model copy() {
    Model copy = new Model();
    copy.order.addAll(order);
    nodes.forEach((entity, node) -> copy.nodes.put(entity, node.copy()));
    copy.nextId = nextId;
    return copy;
  }

  Entity add(Node node) {
    Entity entity = new Entity(nextId++);
    nodes.put(entity, node);
    order.add(entity);
    return entity;
  }

  List<Entity> children(Entity parent) {
    return order.stream().filter(entity -> parent.equals(nodes.get(entity).parent)).toList();
  }

  List<Entity> linked(Entity owner) {
    return nodes.keySet().stream().filter(entity -> owner.equals(nodes.get(entity).link)).toList();
  }

  Set<Entity> family(Entity root) {
    Set<Entity> family = new LinkedHashSet<>();
    collect(root, family);
    return family;
  }

  private void collect(Entity entity, Set<Entity> family) {
    if (family.add(entity)) {
      children(entity).forEach(child -> collect(child, family));
      linked(entity).forEach(member -> collect(member, family));
    }
  }

  int depth(Entity entity) {
    Entity parent = nodes.get(entity).parent;
    return parent == null ? 0 : 1 + depth(parent);
  }

  int height(Entity entity) {
    return children(entity).stream().mapToInt(child -> 1 + height(child)).max().orElse(0);
  }

  Set<Entity> inactive() {
    Set<Entity> inactive = new TreeSet<>();
    nodes.keySet().stream().filter(e -> nodes.get(e).disabled).forEach(e -> collect(e, inactive));
    return inactive;
  }

  boolean mayTie(Entity holder, Entity target, Entity old) {
    return target == null
        || target.equals(old)
        || (!family(holder).contains(target)
            && (!nodes.get(holder).prefab || nodes.get(target).prefab));
  }

  boolean mayParent(Entity child, Entity parent) {
    return mayTie(child, parent, nodes.get(child).parent)
        && (parent == null || depth(parent) + 1 + height(child) <= 32);
  }

  void setParent(Entity child, Entity parent) {
    if (!Objects.equals(nodes.get(child).parent, parent)) {
      insert(parent, child, -1);
    }
  }

  void insert(Entity parent, Entity child, int index) {
    order.remove(child);
    List<Entity> siblings = parent == null ? List.of() : children(parent);
    boolean last = index < 0 || index >= siblings.size();
    order.add(last ? order.size() : order.indexOf(siblings.get(index)), child);
    nodes.get(child).parent = parent;
  }

  void despawn(Entity root) {
    Set<Entity> family = family(root);
    order.removeAll(family);
    nodes.keySet().removeAll(family);
  }

  void copyFamily(Entity root, boolean alone) {
    Map<Entity, Entity> copies = new LinkedHashMap<>();
    family(root).forEach(member -> copies.put(member, add(nodes.get(member).copy())));
    for (Entity copy : copies.values()) {
      Node node = nodes.get(copy);
      boolean loose = alone && copy.equals(copies.get(root));
      node.parent = loose ? null : copies.getOrDefault(node.parent, node.parent);
      node.link = loose ? null : copies.getOrDefault(node.link, node.link);
      node.aim = copies.getOrDefault(node.aim, node.aim);
      node.prefab = false;
    }
    for (Entity member : copies.keySet()) {
      children(member).stream()
          .filter(copies::containsKey)
          .forEach(child -> insert(copies.get(member), copies.get(child), -1));
    }
  }

  void spreadPrefabs() {
    Set<Entity> members = new HashSet<>();
    nodes.keySet().stream().filter(e -> nodes.get(e).prefab).forEach(e -> collect(e, members));
    members.forEach(member -> nodes.get(member).prefab = true);
  }

  /** Takes a point through each transform above it, one step at a time and with no matrix. */
  Vec3 toWorld(Entity entity, double... p) {
    for (Entity at = entity; at != null; at = nodes.get(at).parent) {
      Transform t = nodes.get(at).transform;
      if (t != null) {
        p = new double[] {p[0] * t.scale().x(), p[1] * t.scale().y(), p[2] * t.scale().z()};
        turn(p, 1, 2, t.rotation().x());
        turn(p, 2, 0, t.rotation().y());
        turn(p, 0, 1, t.rotation().z());
        p =
            new double[] {
              p[0] + t.position().x(), p[1] + t.position().y(), p[2] + t.position().z()
            };
      }
    }
    return new Vec3(p[0], p[1], p[2]);
  }

  private static void turn(double[] p, int from, int to, double degrees) {
    double sin = Math.sin(Math.toRadians(degrees));
    double cos = Math.cos(Math.toRadians(degrees));
    double first = p[from];
    p[from] = first * cos - p[to] * sin;
    p[to] = first * sin + p[to] * cos;
  }
}
