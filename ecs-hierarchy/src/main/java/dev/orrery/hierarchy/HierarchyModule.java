package dev.orrery.hierarchy;

import dev.orrery.ecs.Installation;
import dev.orrery.ecs.Reference;
import dev.orrery.ecs.Store;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldModule;
import java.util.List;

/**
 * Gives a world the components {@code name}, {@code parent}, {@code linkedTo}, {@code disabled},
 * {@code inactive}, {@code transform} and {@code worldTransform}, and a {@link Hierarchy}.
 */
public final class HierarchyModule implements WorldModule {
  /** Makes the module. One serves any number of worlds. */
  public HierarchyModule() {}

  @Override
  public String getName() {
    return "hierarchy";
  }

  @Override
  public void install(Installation installation) {
    World world = installation.getWorld();
    Store<String> names = installation.declare(Hierarchy.NAME, String.class).getStore();
    Tie parent = new Tie(installation, Hierarchy.PARENT, Reference.Option.KEEPS_ORDER);
    Tie link = new Tie(installation, Hierarchy.LINKED_TO);
    Tree tree = new Tree(parent);
    Cycles cycles = new Cycles(parent, link);
    Activity activity = new Activity(installation, parent, link);
    Transforms.install(installation, tree);
    Prefabs prefabs = new Prefabs(installation, parent, link);
    for (Tie tie : List.of(parent, link)) {
      tie.check((holder, target) -> cycles.check(tie, holder, target));
      tie.check((holder, target) -> prefabs.checkAttachment(tie, holder, target));
    }
    parent.check(tree::checkDepth);
    installation.checkRestored(new Audit(world, tree, link, activity, prefabs)::check);
    installation.extend(
        Hierarchy.class, new Hierarchy(world, names, tree, link, activity, prefabs));
  }
}
