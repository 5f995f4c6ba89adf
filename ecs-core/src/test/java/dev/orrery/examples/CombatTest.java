package dev.orrery.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A chain of systems in Bevy's style: move, fight, clean up. */
class CombatTest {
  record Position(double x, double y) {
    double distanceTo(Position other) {
      return StrictMath.hypot(other.x - x, other.y - y);
    }
  }

  record Velocity(double x, double y) {}

  record Health(int points) {}

  record Weapon(int damage, double range) {}

  private final World world = World.builder().dt(0.5).build();

  @BeforeEach
  void addSystems() {
    var moving = world.query(Position.class, Velocity.class);
    var attackers = world.query(Weapon.class, Position.class);
    var targets = world.query(Health.class, Position.class).without(Weapon.class);
    var mortal = world.query(Health.class);

    world.addSystem(
        "move",
        tick ->
            moving.update(
                (p, v) -> new Position(p.x() + v.x() * tick.dt(), p.y() + v.y() * tick.dt())));
    world.addSystem(
        "combat",
        tick ->
            attackers.each(
                (weapon, from) ->
                    targets.update(
                        (health, at) ->
                            from.distanceTo(at) <= weapon.range()
                                ? new Health(health.points() - weapon.damage())
                                : health)));
    world.addSystem(
        "clean-up",
        tick ->
            mortal.eachWithEntity(
                (entity, health) -> {
                  if (health.points() <= 0) {
                    world.despawn(entity);
                  }
                }));
  }

  @Test
  void velocityMovesByDt() {
    Entity tank = world.spawn(new Position(100, 200), new Velocity(10, 0));

    world.tick();

    assertThat(world.get(tank, Position.class)).isEqualTo(new Position(105, 200));
  }

  @Test
  void aWeaponHitsUpToItsRange() {
    world.spawn(new Position(0, 0), new Weapon(10, 5));
    Entity near = world.spawn(new Position(3, 4), new Health(100));
    Entity far = world.spawn(new Position(3, 4.01), new Health(100));

    world.tick();

    assertThat(world.get(near, Health.class)).isEqualTo(new Health(90));
    assertThat(world.get(far, Health.class)).isEqualTo(new Health(100));
  }

  @Test
  void aRaiderFallsInTheTickInWhichItComesIntoRange() {
    world.blueprint().set(new Position(0, 0)).set(new Weapon(60, 5)).spawn(2);
    Entity raider = world.spawn(new Position(15, 0), new Velocity(-10, 0), new Health(100));
    List<Entity> fallen = new ArrayList<>();
    world.observe(Health.class).onRemove((entity, health) -> fallen.add(entity));

    world.tick();
    assertThat(fallen).isEmpty();
    world.tick();
    assertThat(fallen).containsExactly(raider);
  }
}
