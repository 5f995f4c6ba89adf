package dev.orrery.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.World;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Dora SSR's walkers: named components, a group that is watched, and observers. */
class WalkersTest {
  private static final Vec2 TARGET = new Vec2(30, 40);

  private final World world = World.builder().build();
  private final List<String> log = new ArrayList<>();

  @BeforeEach
  void setUpTheGame() {
    world.group("position", "speed", "target").watch(this::walk);
    world
        .observe("image")
        .onAdd(change -> log.add("show " + change.getCurrent().getOrNull("image")));
    world.observe("target").onRemove(change -> log.add("arrived in tick " + world.getTick()));
    world
        .observe("image")
        .onRemove(change -> log.add("hide " + change.getOld().getOrNull("image")));
  }

  private void walk(Entity walker) {
    Vec2 at = (Vec2) world.get(walker, "position");
    Vec2 target = (Vec2) world.get(walker, "target");
    double dx = target.x() - at.x();
    double dy = target.y() - at.y();
    double part = (double) world.get(walker, "speed") / StrictMath.hypot(dx, dy);

    world.set(walker, "direction", Math.toDegrees(StrictMath.atan2(dx, dy)));
    if (part < 1) {
      world.set(walker, "position", new Vec2(at.x() + dx * part, at.y() + dy * part));
    } else {
      world.set(walker, "position", target);
      world.remove(walker, "target");
    }
  }

  private Entity spawnWalker(Vec2 position, double speed) {
    return world
        .blueprint()
        .set("image", "logo.png")
        .set("position", position)
        .set("direction", 0)
        .set("speed", speed)
        .set("target", TARGET)
        .spawn();
  }

  @Test
  void theSlowWalkerArrivesAfter13Ticks() {
    Entity slow = spawnWalker(new Vec2(0, 0), 4);

    tickUntil(1);
    assertNear(slow, 2.4, 3.2);
    tickUntil(12);
    assertNear(slow, 28.8, 38.4);
    tickUntil(13);
    assertThat(world.get(slow, "position")).isEqualTo(TARGET);
    assertThat(world.contains(slow, "target")).isFalse();
    assertThat((double) world.get(slow, "direction")).isCloseTo(36.8699, within(1e-4));
  }

  @Test
  void observersFollowTheFastWalkerFromSpawnToDespawn() {
    Entity fast = spawnWalker(new Vec2(-100, 200), 10);

    tickUntil(1);
    assertNear(fast, -93.6941, 192.2389);
    tickUntil(30);
    assertThat((double) world.get(fast, "direction")).isCloseTo(140.9061, within(1e-4));
    world.despawn(fast);
    world.flush();

    assertThat(log).containsExactly("show logo.png", "arrived in tick 21", "hide logo.png");
  }

  private void tickUntil(long tick) {
    while (world.getTick() < tick) {
      world.tick();
    }
  }

  private void assertNear(Entity walker, double x, double y) {
    Vec2 at = (Vec2) world.get(walker, "position");
    assertThat(new double[] {at.x(), at.y()}).containsExactly(new double[] {x, y}, within(1e-4));
  }
}
