package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Installation;
import dev.orrery.ecs.Store;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldModule;

/** The module {@code motion}: each tick adds {@code velocity * dt} to {@code position}. */
public final class MotionModule implements WorldModule {
  @Override
  public String getName() {
    return "motion";
  }

  @Override
  public void install(Installation installation) {
    // Declare by name, so that an application can still have its own Position and Velocity records.
    Store<Vec2> positions = installation.declare("position", Vec2.class).getStore();
    Store<Vec2> velocities = installation.declare("velocity", Vec2.class).getStore();
    World world = installation.getWorld();
    var moving = world.query(positions, velocities);
    world.addSystem(
        "motion",
        tick -> {
          double dt = tick.dt();
          moving.update((p, v) -> new Vec2(p.x() + v.x() * dt, p.y() + v.y() * dt));
        });
  }
}
