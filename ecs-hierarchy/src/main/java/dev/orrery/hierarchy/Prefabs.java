package dev.orrery.hierarchy;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Blueprint;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Installation;
import dev.orrery.ecs.Resources;
import dev.orrery.ecs.Store;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import java.util.List;
import java.util.stream.Stream;

/** Marks families as prefabs, lists them in a resource, and makes instances. */
final class Prefabs {
  private static final String COLLECTION = "prefabCollection";

  private record Mark() {}

  private final World world;
  private final Store<Mark> marks;
  private final List<Tie> ties;

  Prefabs(Installation installation, Tie parent, Tie link) {
    world = installation.getWorld();
    marks =
        installation
            .declare(Hierarchy.PREFAB, Mark.class)
            .readOnly()
            .hidden()
            .inherited()
            .getStore();
    ties = List.of(parent, link);
  }

  boolean contains(Entity entity) {
    return marks.contains(entity);
  }

  void checkAttachment(Tie tie, Entity holder, Entity target) {
    if (contains(holder) && !contains(target)) {
      throw tie.refuse(
          holder, target, "a prefab cannot join a live family. Attach an instance of it instead.");
    }
  }

  /** Marks and lists these. Each leaves its parent and linked group, unless that is a prefab. */
  void addAll(List<Entity> roots) {
    if (roots.isEmpty()) {
      return;
    }
    roots.forEach(root -> marks.set(root, new Mark()));
    for (Entity root : roots) {
      for (Tie tie : ties) {
        Entity target = tie.targets.getOrNull(root);
        if (target != null && !contains(target)) {
          tie.targets.remove(root);
        }
      }
    }
    List<Entity> all = Stream.concat(list().stream(), roots.stream()).distinct().toList();
    // Declared at first use, so that a world without prefabs has no such resource.
    world.getResources().declare(COLLECTION, Type.list(Type.ENTITY));
    world.getResources().set(COLLECTION, all);
  }

  List<Entity> list() {
    Resources resources = world.getResources();
    if (!Type.list(Type.ENTITY).equals(resources.typeOf(COLLECTION))) {
      return List.of();
    }
    List<?> listed = (List<?>) requireNonNull(resources.get(COLLECTION));
    return listed.stream().map(Entity.class::cast).filter(this::contains).toList();
  }

  Entity instantiate(Entity original, Object[] components) {
    Blueprint root = world.blueprint();
    for (Object component : components) {
      root.set(component);
    }
    if (contains(original)) {
      // A part of a prefab would otherwise be copied into that prefab.
      ties.forEach(tie -> root.set(tie.targets.getName(), null));
    }
    return root.copy(original);
  }
}
