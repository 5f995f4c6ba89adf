package dev.orrery.service.worlds;

import dev.orrery.ecs.WorldModule;
import dev.orrery.spec.model.WorldDefinition;
import dev.orrery.spec.model.WorldLimits;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Builds worlds from specs, with the Java modules that the application offers. */
public final class WorldFactory {
  private final List<WorldModule> modules;
  private final WorldLimits limits;

  /** A factory whose worlds may ask for these modules, and stay within these limits. */
  public WorldFactory(List<WorldModule> modules, WorldLimits limits) {
    Set<String> names = new HashSet<>();
    for (WorldModule module : modules) {
      if (!names.add(module.getName())) {
        throw new IllegalStateException(
            "Two WorldModule beans are named '" + module.getName() + "'. Rename or remove one.");
      }
    }
    this.modules = List.copyOf(modules);
    this.limits = limits;
  }

  WorldDefinition.Built build(WorldDefinition definition) {
    return definition.build(modules, limits);
  }
}
