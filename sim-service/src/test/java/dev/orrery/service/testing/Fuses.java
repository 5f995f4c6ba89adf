package dev.orrery.service.testing;

import dev.orrery.ecs.Installation;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldModule;

/** The module {@code fuses}: a fuse burns down, and its system throws once, as it reaches 0. */
final class Fuses implements WorldModule {
  record Fuse(int left) {}

  @Override
  public String getName() {
    return "fuses";
  }

  @Override
  public void install(Installation installation) {
    World world = installation.getWorld();
    var fuses = world.query(Fuse.class);
    world.addSystem("burn", tick -> fuses.update(fuse -> new Fuse(fuse.left - 1)));
    world.addSystem("blow", tick -> fuses.each(fuse -> refuse(fuse.left == 0, "Boom")));
    world
        .observe(Fuse.class)
        .named("inspector")
        .onAdd((entity, fuse) -> refuse(fuse.left < 0, "Burnt"));
  }

  private static void refuse(boolean wrong, String why) {
    if (wrong) {
      throw new IllegalStateException(why);
    }
  }
}
