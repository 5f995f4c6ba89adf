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
 * Everything that is needed to start a {@link RunningWorld}, for either a new world or a loaded
 * one.
 *
 * @param step the remainder of a step that a restart interrupted, or null
 * @param log the world's write buffer for the store, or null if worlds are not stored
 * @param fault why the world could not be restored to its last state, or null if it was
 */
record WorldSetup(
    WorldDefinition definition,
    Simulation simulation,
    RunSettings runSettings,
    @Nullable StepProgress step,
    Journal journal,
    @Nullable WorldLog log,
    @Nullable Fault fault) {
  /**
   * The reason why a stored world rejects writes.
   *
   * @param replayed true if the world was loaded up to the point where its replay differed, so that
   *     it can be read; false if it could not be loaded at all
   */
  record Fault(WorldException refusal, boolean replayed) {}

  /** Creates the setup of a world whose writes are journaled in the store. */
  static WorldSetup stored(
      WorldDefinition definition,
      Simulation simulation,
      RunSettings runSettings,
      @Nullable StepProgress step,
      WorldLog log,
      History history) {
    Journal journal =
        history.journal(log, simulation, () -> save(definition, simulation, definition.tickRate()));
    return new WorldSetup(definition, simulation, runSettings, step, journal, log, null);
  }

  /** Captures the world's current state. Only the world's turn may call this. */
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
