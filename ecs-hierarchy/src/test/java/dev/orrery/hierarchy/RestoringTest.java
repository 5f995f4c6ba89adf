package dev.orrery.hierarchy;

import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Installation;
import dev.orrery.ecs.Snapshot;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldModule;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestoringTest extends Fixture {
  /** Has the module's name and components but none of its checks, so its snapshots are forged. */
  private static final class Forger implements WorldModule {
    @Override
    public String getName() {
      return "hierarchy";
    }

    @Override
    public void install(Installation installation) {
      installation.declare(Hierarchy.PARENT, Entity.class);
      installation.declare(Hierarchy.LINKED_TO, Entity.class);
      installation.declare(Hierarchy.PREFAB, Mark.class);
    }
  }

  record Mark() {}

  private final World forged = World.builder().module(new Forger()).build();

  private static World restore(Snapshot snapshot) {
    return World.builder().module(new HierarchyModule()).restore(snapshot);
  }

  private void assertForgeryIsRefused(String text) {
    assertRefused(INVALID, text, () -> restore(forged.snapshot()));
  }

  private List<Entity> chain(String tie, int length) {
    List<Entity> chain = forged.blueprint().spawn(length);
    for (int i = 1; i < length; i++) {
      forged.set(chain.get(i - 1), tie, chain.get(i));
    }
    return chain;
  }

  @Test
  void siblingOrderSurvivesARemovalASnapshotAndAnInstance() {
    Entity middle = node("middle");
    Entity last = node("last");
    Entity root = node("root", node("first"), middle, node("second"), last);
    hierarchy.insertChild(root, node("zeroth"), 0);
    world.despawn(middle);
    world.flush();

    world = restore(world.snapshot());
    hierarchy = Hierarchy.of(world);

    for (Entity parent : List.of(root, hierarchy.instantiate(root))) {
      assertThat(names(hierarchy.children(parent)))
          .containsExactly("zeroth", "first", "second", "last");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "parent, parent, 1",
    "parent, parent, 3",
    "parent, linkedTo, 2",
    "linkedTo, linkedTo, 100000"
  })
  void aCycleIsRefused(String tie, String closing, int length) {
    List<Entity> chain = chain(tie, length);
    forged.set(chain.get(length - 1), closing, chain.get(0));
    assertForgeryIsRefused("entity 1 is tied into a cycle");
  }

  @Test
  void aLongChainWhoseMembersHaveTwoTiesIsNoCycle() {
    List<Entity> chain = chain("linkedTo", 100_000);
    Entity root = forged.spawn();
    chain.forEach(member -> forged.set(member, "parent", root));
    assertThat(restore(forged.snapshot()).family(root)).hasSize(100_001);
  }

  @Test
  void aTreeMayBeOnlyAsDeepAsOneThatWasBuilt() {
    Entity leaf = chain("parent", 33).get(0);
    assertThat(Hierarchy.of(restore(forged.snapshot())).depth(leaf)).isEqualTo(32);
    forged.blueprint().set("parent", leaf).spawn();
    assertForgeryIsRefused("entity 34 is too far below its root");
  }

  @Test
  void inactiveMustFollowTheSwitches() {
    Entity top = chain("linkedTo", 2).get(1);
    forged.set(top, new Disabled());
    assertForgeryIsRefused("entity 2 has an inactive tag that disagrees");
    forged.set(top, new Inactive());
    assertForgeryIsRefused("entity 1 has an inactive tag that disagrees");
    forged.set(new Entity(1), new Inactive());
    forged.remove(top, Disabled.class);
    assertForgeryIsRefused("entity 2 has an inactive tag that disagrees");
  }

  @Test
  void aPrefabHasNoLiveMembers() {
    forged.store(Hierarchy.PREFAB, Mark.class).set(chain("parent", 2).get(1), new Mark());
    assertForgeryIsRefused("entity 1 is live, but in the family of a prefab");
  }

  @Test
  void transformsComeInPairs() {
    Entity entity = forged.spawn(Transform.IDENTITY);
    assertForgeryIsRefused("only one of transform and worldTransform");
    forged.remove(entity, Transform.class);
    forged.set(entity, WorldTransform.of(Transform.IDENTITY));
    assertForgeryIsRefused("only one of transform and worldTransform");
  }
}
