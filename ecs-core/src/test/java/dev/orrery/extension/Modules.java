package dev.orrery.extension;

import dev.orrery.ecs.Installation;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldModule;
import java.util.function.Consumer;

/** Builds worlds from a module that a test writes in place, with core's public API alone. */
final class Modules {
  private Modules() {}

  static WorldModule module(Consumer<Installation> install) {
    return new WorldModule() {
      @Override
      public String getName() {
        return "test";
      }

      @Override
      public void install(Installation installation) {
        install.accept(installation);
      }
    };
  }

  static World worldWith(Consumer<Installation> install) {
    return World.builder().module(module(install)).build();
  }
}
