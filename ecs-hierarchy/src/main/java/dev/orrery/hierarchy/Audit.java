package dev.orrery.hierarchy;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/**
 * Tests a restored world for all that the module's checks and hooks would have kept true, in time
 * that is linear in its ties. The checks themselves would not do: they take the rest as sound.
 */
final class Audit {
  private final World world;
  private final Tree tree;
  private final Activity activity;
  private final Prefabs prefabs;
  private final List<Tie> ties;

  Audit(World world, Tree tree, Tie link, Activity activity, Prefabs prefabs) {
    this.world = world;
    this.tree = tree;
    this.activity = activity;
    this.prefabs = prefabs;
    this.ties = List.of(tree.parent, link);
  }

  void check() {
    Group all = world.group().includingHidden();
    List<Entity> tied = all.withAny(Hierarchy.PARENT, Hierarchy.LINKED_TO).toList();
    checkNoCycle(tied);
    for (Entity holder : tied) {
      require(tree.depth(holder) <= Hierarchy.MAX_DEPTH, holder, "is too far below its root");
      require(
          prefabs.contains(holder) || targets(holder).stream().noneMatch(prefabs::contains),
          holder,
          "is live, but in the family of a prefab");
      checkActivity(holder);
    }
    all.withAny(Disabled.class, Inactive.class).forEach(this::checkActivity);
    for (Group odd :
        List.of(
            all.with(Transform.class).without(WorldTransform.class),
            all.with(WorldTransform.class).without(Transform.class))) {
      odd.forEach(entity -> require(false, entity, "has only one of transform and worldTransform"));
    }
  }

  /** Frees each holder once its targets are free. What is never freed is in or below a cycle. */
  private void checkNoCycle(List<Entity> tied) {
    Set<Entity> bound = new HashSet<>(tied);
    Queue<Entity> candidates = new ArrayDeque<>(tied);
    while (!candidates.isEmpty()) {
      Entity entity = candidates.remove();
      if (targets(entity).stream().noneMatch(bound::contains) && bound.remove(entity)) {
        ties.forEach(tie -> candidates.addAll(tie.index.holders(entity)));
      }
    }
    tied.forEach(holder -> require(!bound.contains(holder), holder, "is tied into a cycle"));
  }

  private void checkActivity(Entity entity) {
    require(
        activity.shouldBeInactive(entity) == activity.inactive.contains(entity),
        entity,
        "has an inactive tag that disagrees with what is disabled");
  }

  private List<Entity> targets(Entity holder) {
    return ties.stream()
        .filter(tie -> tie.targets.contains(holder))
        .map(tie -> tie.targets.get(holder))
        .toList();
  }

  private static void require(boolean condition, Entity entity, String otherwise) {
    if (!condition) {
      throw WorldException.invalid(
          "Its hierarchy is broken: " + entity + " " + otherwise + ". Use another.");
    }
  }
}
