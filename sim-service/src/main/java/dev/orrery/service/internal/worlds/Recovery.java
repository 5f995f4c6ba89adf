package dev.orrery.service.internal.worlds;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.access.Upgrades;
import dev.orrery.service.internal.history.History;
import dev.orrery.service.internal.history.Journal;
import dev.orrery.service.internal.memory.Heap;
import dev.orrery.service.internal.memory.NoRoomException;
import dev.orrery.service.internal.memory.WorldMemoryGuard;
import dev.orrery.service.internal.store.Claim;
import dev.orrery.service.internal.store.Receipt;
import dev.orrery.service.internal.store.Receipts;
import dev.orrery.service.internal.store.StoreException;
import dev.orrery.service.internal.store.WorldLog;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Loads a stored world into memory, by restoring its newest snapshot and replaying the journal
 * after it. It runs on the loader threads of {@link WorldRegistry}.
 *
 * <p>The replay is first tried under the configured limits. If that fails, it is repeated without
 * limits, since they may have been lowered after the journal was written. A world whose replay
 * still differs from its journal becomes read-only until it is salvaged.
 *
 * <p>Worlds normally load in parallel, under a shared lock. A load that runs out of memory puts
 * idle worlds to sleep and retries alone, under the exclusive lock.
 */
final class Recovery {
  private static final Logger log = LoggerFactory.getLogger(Recovery.class);

  private final WorldFactory factory;
  private final History history;
  private final Receipts receipts;
  private final Heap heap;
  private final boolean salvages;
  private final ReadWriteLock loading = new ReentrantReadWriteLock();

  Recovery(WorldFactory factory, History history, Receipts receipts, Heap heap, boolean salvages) {
    this.heap = heap;
    this.salvages = salvages;
    this.factory = factory;
    this.history = history;
    this.receipts = receipts;
  }

  /**
   * Loads a world. If it cannot be restored to the state that it had, the result is a failed,
   * read-only world, and the stored data is left untouched.
   *
   * @param asleep the world's stored summary, or null if it has no valid one
   * @throws NoRoomException if there is not enough memory at the moment
   */
  WorldSetup of(String name, WorldLog stored, @Nullable WorldSummary asleep) {
    try {
      return recoverWithRoom(stored);
    } catch (RuntimeException | OutOfMemoryError e) {
      if (e instanceof StoreException refusal && refusal.kind() != StoreException.Kind.DAMAGED) {
        throw refusal;
      } else if (e instanceof OutOfMemoryError && (asleep != null || heap.isMuchLeased())) {
        throw noRoom(name);
      }
      boolean explained = e instanceof WorldException || e instanceof StoreException;
      String why = explained ? e.getMessage() : "The service's log says why.";
      log.error("Cannot load the world '{}'. {}", name, why, explained ? null : e);
      WorldDefinition blank = new WorldDefinition(Node.root(Map.of("name", name)), Map.of());
      String message =
          "Cannot load the world '%s': %s Its data is kept: mend the cause and restart, or delete it."
              .formatted(name, why);
      return readOnly(blank, factory.build(blank).simulation(), stored, message, false);
    }
  }

  /**
   * Frees memory for a load by putting idle worlds to sleep. Throws if the world has a summary, and
   * the size recorded there still does not fit.
   */
  void makeRoom(String name, @Nullable WorldSummary asleep) {
    long wanted = asleep == null ? 0 : asleep.bytes();
    if (heap.lacks(wanted) && asleep != null && heap.isAtBrink(wanted)) {
      throw noRoom(name);
    }
  }

  private static NoRoomException noRoom(String name) {
    return new NoRoomException(
        "There is no memory to load the world '%s' just now. Pause or delete other worlds, or raise the heap."
            .formatted(name));
  }

  /** A salvaged world, and the reply that reports where its replay differed from the journal. */
  record Salvaged(WorldSetup setup, Outcome outcome) {}

  /**
   * Replays the whole journal in spite of differences, and returns the world paused and writable.
   * The change has been handed to its log, but may not be committed yet.
   */
  Salvaged salvage(WorldLog stored, @Nullable Claim claim) {
    History.Salvaged salvaged = history.salvage(stored);
    if (salvaged.replayed().mismatch() != null) {
      throw WorldException.conflict(
          "Cannot salvage the world: %s, and no tick can begin. Mend the observer, and restart."
              .formatted(salvaged.replayed().mismatch()));
    }
    RunSettings runSettings =
        new RunSettings(
            WorldInfo.Status.PAUSED,
            RunSettings.read(stored.head().runSettings()).tickRate(),
            null,
            null);
    WorldDefinition definition =
        salvaged.replayed().definition().withTickRate(runSettings.tickRate());
    Simulation simulation = admit(salvaged.replayed(), definition);
    Map<String, @Nullable Object> body =
        WorldInfo.of(definition, simulation, runSettings).describe();
    body.put("salvage", salvaged.report().describe());
    Outcome outcome = new Outcome(false, body);
    WorldSetup setup =
        WorldSetup.stored(definition, simulation, runSettings, null, stored, history);
    setup
        .journal()
        .restart(
            () -> setup.journal().settingsChanged(runSettings.write(), Receipt.of(claim, outcome)));
    log.warn(
        "The world '{}' is salvaged and paused. What went otherwise: {}",
        definition.name(),
        Json.toText(salvaged.report().describe()));
    return new Salvaged(setup, outcome);
  }

  /**
   * Loads a world, and retries alone after an OutOfMemoryError, since the heap may have room for
   * only one load at a time.
   */
  private WorldSetup recoverWithRoom(WorldLog stored) {
    try {
      return recoverHolding(loading.readLock(), stored);
    } catch (OutOfMemoryError crowded) {
      heap.freeAllIdle();
      return recoverHolding(loading.writeLock(), stored);
    }
  }

  private WorldSetup recoverHolding(Lock lock, WorldLog stored) {
    lock.lock();
    try {
      return recover(stored);
    } finally {
      lock.unlock();
    }
  }

  private WorldSetup recover(WorldLog stored) {
    RunSettings runSettings = RunSettings.read(stored.head().runSettings());
    History.Replayed fitting = recoverWithinLimits(stored);
    History.Replayed replayed = fitting != null ? fitting : history.recover(stored);
    WorldDefinition definition = replayed.definition().withTickRate(runSettings.tickRate());
    if (replayed.mismatch() != null && salvages) {
      return salvage(stored, null).setup;
    } else if (replayed.mismatch() != null) {
      String message =
          ("The world '%1$s' is read-only, because it does not replay as it ran: %2$s. Its code has probably changed, or a Java"
                  + " system reads a bean, a clock or a random number other than through an input or its tick. Its journal is kept. Restart with"
                  + " the code that ran it; or POST /api/worlds/%1$s/salvage to apply the remaining writes anyway; or fork it"
                  + " to go on without them.")
              .formatted(definition.name(), replayed.mismatch());
      log.error(message);
      return readOnly(definition, replayed.simulation(), stored, message, true);
    }
    Simulation simulation = fitting != null ? fitting.simulation() : admit(replayed, definition);
    WorldSetup setup =
        WorldSetup.stored(
            definition, simulation, runSettings, resume(simulation, runSettings), stored, history);
    if (!replayed.current()) {
      Upgrades upgrades = replayed.simulation().world().access().upgrades();
      setup.journal().replayed(!upgrades.versions().equals(upgrades.restoredVersions()));
    }
    return setup;
  }

  /**
   * Replays a world under the configured limits, which saves the two copies that {@link #admit}
   * makes. Returns null if the replay fails, as it can after limits were lowered.
   */
  private History.@Nullable Replayed recoverWithinLimits(WorldLog stored) {
    try {
      History.Replayed replayed =
          history.recover(
              stored,
              saved -> {
                Simulation simulation = factory.restore(saved, saved.definition(Map.of()));
                WorldMemoryGuard.of(simulation).suspend(true);
                return simulation;
              });
      WorldMemoryGuard.of(replayed.simulation()).suspend(false);
      return replayed.mismatch() == null ? replayed : null;
    } catch (WorldException refused) {
      return null;
    }
  }

  private Simulation admit(History.Replayed unlimited, WorldDefinition definition) {
    SavedWorld saved = WorldSetup.save(definition, unlimited.simulation(), definition.tickRate());
    return factory.restoreAfterReplay(saved, unlimited.simulation());
  }

  private @Nullable StepProgress resume(Simulation simulation, RunSettings runSettings) {
    try {
      return runSettings.step() == null
          ? null
          : StepProgress.resume(simulation, runSettings.step(), receipts);
    } catch (WorldException conditionBroke) {
      // The step's condition is no longer valid, so the step would have ended at its next tick
      // anyway.
      return null;
    }
  }

  private static WorldSetup readOnly(
      WorldDefinition definition,
      Simulation simulation,
      WorldLog stored,
      String message,
      boolean readable) {
    WorldException refusal = WorldException.conflict(message);
    RunSettings runSettings =
        RunSettings.of(definition, true)
            .failed(new WorldInfo.Failure(stored.head().tick(), "", message));
    return new WorldSetup(
        definition,
        simulation,
        runSettings,
        null,
        Journal.refusing(refusal),
        stored,
        new WorldSetup.Fault(refusal, readable));
  }
}
