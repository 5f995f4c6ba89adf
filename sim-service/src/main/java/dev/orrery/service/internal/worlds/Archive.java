package dev.orrery.service.internal.worlds;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.history.History;
import dev.orrery.service.internal.history.Journal;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.store.Checkpoint;
import dev.orrery.service.internal.store.Claim;
import dev.orrery.service.internal.store.Idempotency;
import dev.orrery.service.internal.store.Receipt;
import dev.orrery.service.internal.store.Store;
import dev.orrery.service.internal.store.WorldLog;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where worlds are between processes: it takes new ones in, and gives stored ones back. */
public final class Archive implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Archive.class);

  private final WorldFactory factory;
  private final Store store;
  private final Idempotency idempotency;
  private final History history;
  private final boolean durable;
  private final ReadWriteLock loading = new ReentrantReadWriteLock();

  /** Unless it is durable, it stores no worlds. */
  public Archive(WorldFactory factory, Store store, Idempotency idempotency, boolean durable) {
    this.factory = factory;
    this.store = store;
    this.idempotency = idempotency;
    this.durable = durable;
    this.history = new History(store, factory.release(), factory::restoreForReplay);
  }

  /** A new world whose first snapshot is written. Nothing is stored until it is admitted. */
  public final class Newcomer {
    private final WorldDefinition definition;
    private final Simulation simulation;
    private final Course course;
    private final @Nullable Checkpoint first;
    private final Worlds.Created created;

    private Newcomer(WorldDefinition definition, WorldDefinition.Built built) {
      this.definition = definition;
      this.simulation = built.simulation();
      simulation.growth().checkNew();
      this.course =
          built.failure() == null
              ? Course.of(definition)
              : Course.of(definition)
                  .failed(WorldInfo.Failure.logged(definition.name(), 0, built.failure()));
      this.created =
          new Worlds.Created(WorldInfo.of(definition, simulation, course), built.warnings());
      this.first =
          durable
              ? history.write(Berth.save(definition, simulation, definition.tickRate()), 0, 0)
              : null;
    }

    /** What its creator is told. */
    public Worlds.Created created() {
      return created;
    }

    /** Stores it in one commit with the deletion of the world that it replaces. */
    Berth admit(@Nullable WorldLog replaced, @Nullable Claim claim) {
      Receipt receipt = Receipt.of(claim, created.toOutcome());
      if (first == null) {
        Journal journal = Journal.forgetful(idempotency::give);
        journal.steered(course.write(), receipt);
        return new Berth(definition, simulation, course, null, journal, null, null);
      }
      WorldLog stored = store.create(definition.name(), course.write(), first, replaced, receipt);
      return berth(definition, simulation, course, null, stored);
    }

    /** Stores it for whichever process is to run it, and tells whether its name was free. */
    public boolean deposit(boolean replace, @Nullable Claim claim) {
      Receipt receipt = Receipt.of(claim, created.toOutcome());
      boolean added =
          store.deposit(definition.name(), course.write(), requireNonNull(first), replace, receipt);
      if (!added) {
        turnAway();
      }
      return added;
    }

    void turnAway() {
      if (first != null) {
        store.snapshots().discard(first.id());
      }
    }
  }

  /** A world at tick 0. */
  public Newcomer build(WorldDefinition definition) {
    return new Newcomer(definition, factory.build(definition));
  }

  /** A world that goes on from a saved one. */
  public Newcomer restore(SavedWorld saved, WorldDefinition definition) {
    return new Newcomer(
        definition, new WorldDefinition.Built(factory.restore(saved, definition), null, List.of()));
  }

  /** Refuses what could not be stored now. */
  void checkWritable() {
    if (store.isAway()) {
      throw Problem.storeAway();
    }
  }

  /** The refusal of a world that is not among those running here. In a shared store it may be. */
  RuntimeException notHere(String name, Set<String> running) {
    Set<String> known = store.isShared() ? names() : running;
    return store.isShared() && known.contains(name)
        ? Problem.moving(name)
        : WorldException.unknown(WorldException.Kind.NOT_FOUND, "world", name, known);
  }

  Set<String> names() {
    return store.tenures().keySet();
  }

  /**
   * Takes a stored world over; null if there is none. One that cannot be had back as it was is
   * failed, and its data is left alone.
   */
  @Nullable Berth load(String name) {
    WorldLog stored = store.take(name);
    try {
      return stored == null ? null : recoverWithRoom(stored);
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
      return readOnly(
          blank, factory.build(blank).simulation(), requireNonNull(stored), message, false);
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
    WorldDefinition definition = replayed.from().definition(Map.of("tickRate", course.tickRate()));
    if (replayed.mismatch() != null) {
      String message =
          "The world '%s' is read-only, because it does not replay as it ran: %s. Its journal is kept: restart with the code that ran it, or fork it to go on from here."
              .formatted(definition.name(), replayed.mismatch());
      log.error(message);
      return readOnly(definition, replayed.simulation(), stored, message, true);
    }
    Simulation simulation = fitting != null ? fitting.simulation() : admit(replayed, definition);
    Berth berth = berth(definition, simulation, course, resume(simulation, course), stored);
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
    SavedWorld saved =
        unlimited.current()
            ? unlimited.from()
            : Berth.save(definition, unlimited.simulation(), definition.tickRate());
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

  private Berth berth(
      WorldDefinition definition,
      Simulation simulation,
      Course course,
      @Nullable Stepping step,
      WorldLog stored) {
    Journal journal =
        history.journal(
            stored, simulation, () -> Berth.save(definition, simulation, definition.tickRate()));
    return new Berth(definition, simulation, course, step, journal, stored, null);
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

  /** A running world as it was at another tick than this one of now. */
  SavedWorld recall(Berth world, WorldInfo now, long tick) {
    if (world.log() == null) {
      throw History.notKept(tick, now.tick(), now.tick());
    }
    return Berth.save(
        world.definition(), history.at(world.log(), tick, now.tick()), now.tickRate());
  }

  @Override
  public void close() {
    history.close();
  }
}
