package dev.orrery.spec.internal.study;

import dev.orrery.ecs.WorldModule;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.ResourceOverrides;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import dev.orrery.spec.internal.model.WorldLimits;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Creates the world for each run of a sweep, either from a spec or from a saved world.
 *
 * @param state the saved world that each run continues from; null if each is built from the spec
 */
public record WorldSource(
    List<WorldModule> modules, WorldLimits limits, @Nullable SavedWorld state) {
  WorldDefinition.Built make(Node spec, long seed, ResourceOverrides resources) {
    if (state == null) {
      Map<String, @Nullable Object> seeded = new LinkedHashMap<>(spec.map());
      seeded.put("seed", seed);
      return new WorldDefinition(spec.withValue(seeded), resources, null).build(modules, limits);
    }
    Simulation simulation =
        state.restore(state.definition(Json.object("seed", seed)), modules, limits);
    resources.applyTo(simulation.world());
    return new WorldDefinition.Built(simulation, null, List.of());
  }
}
