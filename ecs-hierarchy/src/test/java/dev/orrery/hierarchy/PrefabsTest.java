package dev.orrery.hierarchy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PrefabsTest extends Fixture {
  record Aim(Entity target) {}

  record Crew(Aim lookout, List<Entity> members) {}

  private final Entity x = node("X");
  private final Entity a = node("A");
  private final Entity b = node("B");
  private final Entity r = node("R", a, b);

  @Test
  void eachInstancePointsInsideItselfAndKeepsWhatIsOutside() {
    world.set(r, new Aim(x));
    world.set(b, new Aim(a));
    world.set(a, new Crew(new Aim(a), List.of(b, x, r)));
    hierarchy.makePrefab(r);
    Map<Entity, Aim> firstSeen = new HashMap<>();
    world
        .observe("aim")
        .onAdd(e -> firstSeen.put(e.getEntity(), e.getCurrent().getOrNull(world.store(Aim.class))));

    List<Entity> instances = List.of(hierarchy.instantiate(r), hierarchy.instantiate(r));
    world.flush();

    assertThat(firstSeen).hasSize(4);
    for (Entity root : instances) {
      Entity ownA = hierarchy.children(root).get(0);
      Entity ownB = hierarchy.children(root).get(1);
      assertThat(firstSeen).contains(entry(root, new Aim(x)), entry(ownB, new Aim(ownA)));
      assertThat(world.get(ownA, Crew.class))
          .isEqualTo(new Crew(new Aim(ownA), List.of(ownB, x, root)));
    }
  }

  @Test
  void aPrefabAndAllThatJoinsItAreInNoGroup() {
    hierarchy.makePrefab(r);
    Entity late = node("late", node("later"));
    hierarchy.setLinkedTo(late, b);

    assertThat(world.group().including(Inactive.class)).containsExactly(x);
    assertThat(world.group(Hierarchy.PREFAB).count()).isEqualTo(5);
    assertThat(hierarchy.roots()).isEmpty();
    assertThat(world.family(hierarchy.instantiate(r))).hasSize(5).noneMatch(hierarchy::isPrefab);
  }

  @Test
  void aPrefabLeavesItsLiveParentAndCannotGoBack() {
    hierarchy.makePrefab(a);

    assertThat(hierarchy.children(r)).containsExactly(b);
    assertRefused(WorldException.Kind.CONFLICT, "instance", () -> hierarchy.setParent(a, r));
    assertRefused(WorldException.Kind.INVALID, "read-only", () -> world.remove(a, "_prefab"));
  }

  @Test
  void aCopyOfALiveEntityKeepsItsPlaceAndAnInstanceOfAPrefabsPartStandsAlone() {
    hierarchy.setLinkedTo(a, x);
    Entity copy = hierarchy.instantiate(a);
    assertThat(hierarchy.children(r)).containsExactly(a, b, copy);
    assertThat(hierarchy.linked(x)).containsExactly(a, copy);

    hierarchy.makePrefab(r);
    Entity instance = hierarchy.instantiate(b);
    assertThat(hierarchy.parent(instance)).isNull();
    assertThat(world.group()).containsExactly(x, instance);
  }

  @Test
  void keysAreNotCopied() {
    Entity keyed = world.blueprint().key("hull").spawn();
    hierarchy.makePrefab(keyed);

    assertThat(world.keyOf(hierarchy.instantiate(keyed))).isNull();
  }

  @Test
  void aSystemCanMakeInstantiateAndAttachInOneGo() {
    inASystem(
        () -> {
          hierarchy.makePrefab(r);
          Entity instance = hierarchy.instantiate(r, new Aim(x));
          hierarchy.setParent(instance, x);
          assertThat(world.contains(instance)).isFalse();
        });

    assertThat(names(hierarchy.descendants(x))).containsExactly("R", "A", "B");
    assertThat(hierarchy.childrenWith(x, Aim.class)).hasSize(1);
    assertThat(world.group().count()).isEqualTo(4);
  }

  @Test
  void theCollectionListsLivingPrefabsByNameAndComponent() {
    assertThat(world.getResources().getTypes()).isEmpty();
    world.set(x, new Aim(null));
    hierarchy.makePrefab(r);
    hierarchy.makePrefab(x);
    hierarchy.makePrefab(r);

    assertThat(world.getResources().get("prefabCollection")).isEqualTo(List.of(r, x));
    assertThat(hierarchy.findPrefab("R")).isEqualTo(r);
    assertThat(hierarchy.findPrefab("A")).isNull();
    assertThat(hierarchy.prefabsWith(Aim.class)).containsExactly(x);
    world.despawn(r);
    assertThat(hierarchy.prefabs()).containsExactly(x);
  }
}
