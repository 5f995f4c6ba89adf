package dev.orrery.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec3;
import dev.orrery.ecs.World;
import dev.orrery.hierarchy.Hierarchy;
import dev.orrery.hierarchy.HierarchyModule;
import dev.orrery.hierarchy.Transform;
import dev.orrery.hierarchy.WorldTransform;
import org.junit.jupiter.api.Test;

/** A tank with a turret, built once as a prefab and instantiated where it is needed. */
class TankExampleTest {
  record Armour(int points) {}

  record Weapon(Entity turret) {}

  @Test
  void eachTankGetsATurretOfItsOwn() {
    World world = World.builder().module(new HierarchyModule()).build();
    Hierarchy hierarchy = Hierarchy.of(world);

    Entity turret = world.spawn(Transform.at(1, 0, 2));
    Entity prefab = world.spawn(new Armour(100), new Weapon(turret));
    hierarchy.setParent(turret, prefab);
    hierarchy.makePrefab(prefab);

    Entity east = hierarchy.instantiate(prefab, Transform.at(10, 0, 0));
    Entity north = hierarchy.instantiate(prefab, Transform.at(0, 20, 0).withRotation(0, 0, 90));
    world.flush();

    // Queries see the instances, not the prefab.
    assertThat(world.query(Armour.class)).containsExactly(east, north);

    // A reference within the family points at the copy, which follows its own hull.
    Entity northTurret = world.get(north, Weapon.class).turret();
    assertThat(world.get(northTurret, WorldTransform.class).position())
        .isEqualTo(new Vec3(0, 21, 2));

    world.despawn(north);
    assertThat(world.contains(northTurret)).isFalse();
  }
}
