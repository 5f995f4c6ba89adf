package dev.orrery.service.internal.worlds;

import dev.orrery.ecs.WorldModule;
import dev.orrery.service.internal.memory.WorldMemoryGuard;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import dev.orrery.spec.internal.model.WorldLimits;
import dev.orrery.spec.internal.study.WorldSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds worlds from specs and snapshots, with the Java modules that the application offers. */
public final class WorldFactory {
  private static final String BUILD = "/META-INF/maven/dev.orrery/sim-service/pom.properties";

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

  /** Builds a world at tick 0. */
  public WorldDefinition.Built build(WorldDefinition definition) {
    return definition.build(modules, limits);
  }

  /**
   * Returns a source of worlds for the runs of a sweep. They continue from the saved state, or
   * start from a spec if that is null.
   */
  public WorldSource source(@Nullable SavedWorld state) {
    return new WorldSource(modules, limits, state);
  }

  /** Builds a world that continues from a saved one. */
  public Simulation restore(SavedWorld saved, WorldDefinition definition) {
    return saved.restore(definition, modules, limits);
  }

  /**
   * Restores a world with no limits, since the current limits may be lower than those that it ran
   * under.
   */
  Simulation restoreForReplay(SavedWorld saved) {
    Simulation simulation =
        saved.restore(
            saved.definition(Map.of()), modules, WorldLimits.NONE.guardedBy(limits.memory()));
    WorldMemoryGuard.of(simulation).suspend(true);
    return simulation;
  }

  /**
   * Restores a replayed world under the configured limits. A world that already exceeds a limit is
   * accepted, but cannot grow further.
   */
  Simulation restoreAfterReplay(SavedWorld saved, Simulation replayed) {
    return saved.restore(saved.definition(Map.of()), modules, limits.admitting(replayed));
  }

  /** The versions of the service and of its modules. */
  String release() {
    Properties build = new Properties();
    try (InputStream in = WorldFactory.class.getResourceAsStream(BUILD)) {
      if (in != null) {
        build.load(in);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return modules.stream()
        .map(module -> module.getName() + " " + module.getVersion())
        .sorted()
        .collect(
            Collectors.joining(
                ", ", "orrery " + build.getProperty("version", "unpackaged") + ", ", ""));
  }
}
