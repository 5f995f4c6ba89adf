package dev.orrery.service.internal.worlds;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.history.History;
import dev.orrery.service.internal.history.Journal;
import dev.orrery.service.internal.store.WorldLog;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import org.jspecify.annotations.Nullable;

/**
 * All that a world needs to begin running in this process.
 *
 * @param step the rest of a step that a restart has cut short, or null
 * @param log null if worlds are not stored
 * @param fault why the world could not be had back as it was; otherwise null
 */
record WorldSetup(
    WorldDefinition definition,
    Simulation simulation,
    RunSettings course,
    @Nullable StepProgress step,
    Journal journal,
    @Nullable WorldLog log,
    @Nullable Fault fault) {
  /**
   * What keeps a stored world from being written to.
   *
   * @param replayed true if it was loaded up to a difference in its replay; false if not at all
   */
  record Fault(WorldException refusal, boolean replayed) {}

  /** A world whose writes go to the store. */
  static WorldSetup stored(
      WorldDefinition definition,
      Simulation simulation,
      RunSettings course,
      @Nullable StepProgress step,
      WorldLog log,
      History history) {
    Journal journal =
        history.journal(log, simulation, () -> save(definition, simulation, definition.tickRate()));
    return new WorldSetup(definition, simulation, course, step, journal, log, null);
  }

  /** The world as it is now. Only its turn may ask. */
  SavedWorld save(double tickRate) {
    return save(definition, simulation, tickRate);
  }

  static SavedWorld save(WorldDefinition definition, Simulation simulation, double tickRate) {
    return SavedWorld.of(
        simulation,
        Json.object(
            "name",
            definition.name(),
            "description",
            definition.description(),
            "tickRate",
            tickRate));
  }
}
