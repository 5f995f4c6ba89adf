package dev.orrery.service.internal.worlds;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.history.History;
import dev.orrery.service.internal.history.Journal;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.store.Idempotency;
import dev.orrery.service.internal.store.WorldLog;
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

/** Brings a stored world back, from its snapshot and its journal. */
final class Recovery {
  private static final Logger log = LoggerFactory.getLogger(Recovery.class);

  private final WorldFactory factory;
  private final History history;
  private final Idempotency idempotency;
  private final ReadWriteLock loading = new ReentrantReadWriteLock();

  Recovery(WorldFactory factory, History history, Idempotency idempotency) {
    this.factory = factory;
    this.history = history;
    this.idempotency = idempotency;
  }

  /** One that cannot be had back as it was is failed, and its data is left alone. */
  Berth of(String name, WorldLog stored) {
    try {
      return recoverWithRoom(stored);
    } catch (Problem storeAway) {
      throw storeAway;
    } catch (RuntimeException | OutOfMemoryError e) {
      String why = e instanceof WorldException ? e.getMessage() : "The service's log says why.";
      log.error(
          "Cannot load the world '{}'. {}", name, why, e instanceof WorldException ? null : e);
      WorldDefinition blank = new WorldDefinition(Node.root(Map.of("name", name)), Map.of());
      String message =
          "Cannot load the world '%s': %s Its data is kept: mend the cause and restart, or delete it."
              .formatted(name, why);
      return readOnly(blank, factory.build(blank).simulation(), stored, message, false);
    }
  }

  /** A world takes twice its size while it loads, for which there may be room only one by one. */
  private Berth recoverWithRoom(WorldLog stored) {
    try {
      return recoverHolding(loading.readLock(), stored);
    } catch (OutOfMemoryError crowded) {
      return recoverHolding(loading.writeLock(), stored);
    }
  }

  private Berth recoverHolding(Lock lock, WorldLog stored) {
    lock.lock();
    try {
      return recover(stored);
    } finally {
      lock.unlock();
    }
  }

  private Berth recover(WorldLog stored) {
    Course course = Course.read(stored.head().course());
    History.Replayed fitting = recoverWithinLimits(stored);
    History.Replayed replayed = fitting != null ? fitting : history.recover(stored);
    WorldDefinition definition = replayed.definition().withTickRate(course.tickRate());
    if (replayed.mismatch() != null) {
      String message =
          "The world '%s' is read-only, because it does not replay as it ran: %s. Its journal is kept: restart with the code that ran it, or fork it to go on from here."
              .formatted(definition.name(), replayed.mismatch());
      log.error(message);
      return readOnly(definition, replayed.simulation(), stored, message, true);
    }
    Simulation simulation = fitting != null ? fitting.simulation() : admit(replayed, definition);
    Berth berth =
        Berth.stored(definition, simulation, course, resume(simulation, course), stored, history);
    if (!replayed.current() && simulation.growth().hasRoomForCopy()) {
      berth.journal().saveSoon();
    }
    return berth;
  }

  /** Null if that fails, as it does when limits were lowered. It spares two copies of the world. */
  private History.@Nullable Replayed recoverWithinLimits(WorldLog stored) {
    try {
      History.Replayed replayed =
          history.recover(
              stored,
              saved -> {
                Simulation simulation = factory.restore(saved, saved.definition(Map.of()));
                simulation.growth().suspend(true);
                return simulation;
              });
      replayed.simulation().growth().suspend(false);
      return replayed.mismatch() == null ? replayed : null;
    } catch (WorldException refused) {
      return null;
    }
  }

  private Simulation admit(History.Replayed unlimited, WorldDefinition definition) {
    SavedWorld saved = Berth.save(definition, unlimited.simulation(), definition.tickRate());
    return factory.restoreAfterReplay(saved, unlimited.simulation());
  }

  private @Nullable Stepping resume(Simulation simulation, Course course) {
    try {
      return course.step() == null ? null : Stepping.resume(simulation, course.step(), idempotency);
    } catch (WorldException conditionBroke) {
      // The step would have ended at its next tick.
      return null;
    }
  }

  private static Berth readOnly(
      WorldDefinition definition,
      Simulation simulation,
      WorldLog stored,
      String message,
      boolean readable) {
    WorldException refusal = WorldException.conflict(message);
    Course course =
        Course.of(definition).failed(new WorldInfo.Failure(stored.head().tick(), "", message));
    return new Berth(
        definition,
        simulation,
        course,
        null,
        Journal.refusing(refusal),
        stored,
        readable ? null : refusal);
  }
}
