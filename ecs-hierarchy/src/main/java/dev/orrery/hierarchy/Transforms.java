package dev.orrery.hierarchy;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.Installation;
import dev.orrery.ecs.Store;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Brings world transforms up to date before observers are told. Of the entities whose transform or
 * parent has changed, it takes those with no such ancestor: their subtrees do not overlap, and all
 * that lies above them is right already.
 */
final class Transforms {
  private final Tree tree;
  private final Store<Transform> locals;
  private final Store<WorldTransform> results;

  private Transforms(Tree tree, Store<Transform> locals, Store<WorldTransform> results) {
    this.tree = tree;
    this.locals = locals;
    this.results = results;
  }

  static void install(Installation installation, Tree tree) {
    Store<Transform> locals =
        installation.declare(Transform.class).defaultValue(Transform.IDENTITY).getStore();
    Store<WorldTransform> results =
        installation.declare(WorldTransform.class).readOnly().getStore();
    Transforms transforms = new Transforms(tree, locals, results);
    String[] causes = {locals.getName(), Hierarchy.PARENT};
    Group nodes = installation.getWorld().group().withAny(causes).includingHidden();
    installation.beforeDelivery(
        nodes.observe().watching(causes).named("world transforms"), transforms::update);
  }

  private void update(List<Change> changes) {
    long[] changed =
        changes.stream()
            .filter(change -> !change.isDespawned())
            .mapToLong(change -> change.getEntity().id())
            .toArray();
    // Changes come in id order.
    Predicate<Entity> hasChanged = node -> Arrays.binarySearch(changed, node.id()) >= 0;

    @Nullable WorldTransform[] frames = new WorldTransform[Hierarchy.MAX_DEPTH + 2];
    for (long id : changed) {
      Entity top = new Entity(id);
      if (tree.findAncestor(top, hasChanged) == null) {
        Entity anchor = tree.findAncestor(top, locals::contains);
        frames[0] = anchor == null ? null : results.get(anchor);
        tree.walk(
            top,
            (node, depth) -> {
              frames[depth + 1] = place(node, frames[depth]);
              return true;
            });
      }
    }
  }

  /** Places a node in its parent's frame, and returns the frame for its children. */
  private @Nullable WorldTransform place(Entity node, @Nullable WorldTransform frame) {
    Transform local = locals.getOrNull(node);
    if (local == null) {
      if (results.contains(node)) {
        results.remove(node);
      }
      return frame;
    }
    WorldTransform own = WorldTransform.of(local);
    WorldTransform result = frame == null ? own : frame.times(own);
    results.set(node, result);
    return result;
  }
}
