package dev.orrery.hierarchy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A world with a hierarchy, and short ways to build trees in it. */
abstract class Fixture {
  World world = World.builder().module(new HierarchyModule()).build();
  Hierarchy hierarchy = Hierarchy.of(world);

  Entity node(String name, Entity... children) {
    Entity node = world.blueprint().set("name", name).spawn();
    for (Entity child : children) {
      hierarchy.setParent(child, node);
    }
    return node;
  }

  List<String> names(List<Entity> entities) {
    return entities.stream().map(hierarchy::name).toList();
  }

  void inASystem(Runnable work) {
    var system = world.addSystem("once", tick -> work.run());
    world.tick();
    system.close();
  }

  static void assertRefused(WorldException.Kind kind, String text, ThrowingCallable work) {
    assertThatThrownBy(work)
        .hasMessageContaining(text)
        .isInstanceOfSatisfying(WorldException.class, e -> assertThat(e.getKind()).isEqualTo(kind));
  }
}
