package dev.orrery.hierarchy;

import dev.orrery.ecs.WorldException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All that one conversion takes in: the scene, and the prefabs that it declares, near or far. */
final class Outline {
  /** Each tree in pre-order, the scene's first. */
  final Set<Authoring> objects = new LinkedHashSet<>();

  /** By child, with siblings in their order. */
  final Map<Authoring, Authoring> parents = new LinkedHashMap<>();

  final Set<Authoring> prefabs = new LinkedHashSet<>();

  private final Set<Authoring> placed = new HashSet<>();
  private final Queue<Authoring> declared = new ArrayDeque<>();
  private final Function<Object, Collection<? extends @Nullable Authoring>> declarations;

  Outline(
      List<Authoring> scene,
      Function<Object, Collection<? extends @Nullable Authoring>> declarations) {
    this.declarations = declarations;
    scene.forEach(this::place);
    scene.forEach(this::addTree);
    Set<Authoring> live = Set.copyOf(objects);
    while (!declared.isEmpty()) {
      Authoring prefab = declared.remove();
      if (!live.contains(prefab) && prefabs.add(prefab)) {
        addTree(prefab);
      }
    }
  }

  /** A prefab may be met again as a child of a later one; then only its parent is new. */
  private void addTree(Authoring root) {
    Deque<Authoring> open = new ArrayDeque<>(List.of(root));
    while (!open.isEmpty()) {
      Authoring object = open.pop();
      if (objects.add(object)) {
        for (Object part : object.getParts()) {
          declarations.apply(part).stream().filter(Objects::nonNull).forEach(declared::add);
        }
        List<Authoring> children = object.getChildren();
        for (Authoring child : children) {
          place(child);
          parents.put(child, object);
        }
        for (int i = children.size() - 1; i >= 0; i--) {
          open.push(children.get(i));
        }
      }
    }
  }

  private void place(Authoring object) {
    if (!placed.add(object)) {
      throw WorldException.invalid(
          "Cannot convert %s: it is in the trees twice. Give each place an object of its own."
              .formatted(object));
    }
  }
}
