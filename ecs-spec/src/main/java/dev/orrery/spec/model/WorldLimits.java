package dev.orrery.spec.model;

import dev.orrery.ecs.World;
import java.util.stream.IntStream;

/**
 * How large one world may grow.
 *
 * @param definitions how many components it may have, and so for each other kind of definition
 */
public record WorldLimits(int entities, int definitions) {
  /** The limits of a service as it comes. */
  public static final WorldLimits DEFAULT = new WorldLimits(5_000_000, 1024);

  /** All that the engine can hold. */
  public static final WorldLimits NONE = new WorldLimits(1 << 28, 1 << 16);

  /** These limits, raised as far as it takes to admit a simulation as it is. */
  public WorldLimits admitting(Simulation simulation) {
    World world = simulation.world();
    int most =
        IntStream.of(
                definitions,
                world.getComponents().getTypes().size(),
                world.getResources().getTypes().size(),
                simulation.prefabs().catalog().all().size(),
                simulation.filters().groups().all().size(),
                simulation.probes().catalog().all().size(),
                simulation.rules().all().size())
            .max()
            .orElseThrow();
    return new WorldLimits(Math.max(entities, world.getEntityCount()), most);
  }
}
