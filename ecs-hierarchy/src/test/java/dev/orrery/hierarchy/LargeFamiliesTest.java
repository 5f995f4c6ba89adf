package dev.orrery.hierarchy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec3;
import dev.orrery.ecs.WorldException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sizes at which recursion would overflow the stack and a quadratic step would never end. */
class LargeFamiliesTest extends Fixture {
  private static final int SIZE = 100_000;

  @Test
  void aParentOfManyIsMovedPlacedCopiedAndDespawned() {
    Entity root = world.spawn(Transform.at(1, 0, 0));
    List<Entity> children =
        world.blueprint().set("parent", root).set(Transform.at(2, 0, 0)).spawn(SIZE);
    hierarchy.setParent(root, world.spawn(Transform.at(4, 0, 0)));

    Entity copy = hierarchy.instantiate(root);
    assertThat(hierarchy.children(root)).isEqualTo(children);
    world.despawn(root);
    world.flush();

    assertThat(world.getEntityCount()).isEqualTo(SIZE + 2);
    assertThat(world.get(hierarchy.children(copy).get(SIZE - 1), WorldTransform.class).position())
        .isEqualTo(new Vec3(7, 0, 0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"top-down", "bottom-up", "in pairs"})
  void aLongChainOfLinksIsBuiltInAnyOrder(String order) {
    List<Entity> chain = world.blueprint().spawn(SIZE);
    IntStream members =
        switch (order) {
          case "top-down" -> IntStream.range(1, SIZE);
          case "bottom-up" -> IntStream.range(1, SIZE).map(i -> SIZE - i);
          default ->
              IntStream.concat(
                  IntStream.range(1, SIZE).filter(i -> i % 2 == 1),
                  IntStream.range(1, SIZE).filter(i -> i % 2 == 0));
        };

    members.forEach(i -> hierarchy.setLinkedTo(chain.get(i), chain.get(i - 1)));

    assertThat(world.family(chain.get(0))).isEqualTo(chain);
    assertRefused(
        WorldException.Kind.CONFLICT,
        "cycle",
        () -> hierarchy.setLinkedTo(chain.get(0), chain.get(SIZE - 1)));
  }

  @Test
  void aLongChainIsMadeAPrefabInstantiatedDisabledAndDespawned() {
    Entity head = world.spawn();
    Entity last = head;
    for (int i = 1; i < SIZE; i++) {
      last = world.blueprint().set("linkedTo", last).spawn();
    }

    hierarchy.makePrefab(head);
    Entity instance = hierarchy.instantiate(head);
    assertThat(world.group().count()).isEqualTo(SIZE);
    hierarchy.setEnabled(instance, false);
    assertThat(world.group("inactive").count()).isEqualTo(SIZE);
    world.despawn(head);
    world.despawn(instance);

    assertThat(world.getEntityCount()).isZero();
  }
}
