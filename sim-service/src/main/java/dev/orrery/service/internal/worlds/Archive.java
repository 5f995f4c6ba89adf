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
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where worlds are between processes: it takes new ones in, and gives stored ones back. */
public final class Archive implements AutoCloseable {
  private final WorldFactory factory;
  private final Store store;
  private final Idempotency idempotency;
  private final History history;
  private final boolean durable;
  private final Recovery recovery;

  /** Unless it is durable, it stores no worlds. */
  public Archive(WorldFactory factory, Store store, Idempotency idempotency, boolean durable) {
    this.factory = factory;
    this.store = store;
    this.idempotency = idempotency;
    this.durable = durable;
    this.history = new History(store, factory.release(), factory::restoreForReplay);
    this.recovery = new Recovery(factory, history, idempotency);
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
      return Berth.stored(definition, simulation, course, null, stored, history);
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

  /** Takes a stored world over; null if there is none. */
  @Nullable Berth load(String name) {
    WorldLog stored = store.take(name);
    return stored == null ? null : recovery.of(name, stored);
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
