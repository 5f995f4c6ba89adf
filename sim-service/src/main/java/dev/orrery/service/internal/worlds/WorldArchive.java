package dev.orrery.service.internal.worlds;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.history.History;
import dev.orrery.service.internal.history.Journal;
import dev.orrery.service.internal.memory.Heap;
import dev.orrery.service.internal.memory.WorldMemoryGuard;
import dev.orrery.service.internal.store.Checkpoint;
import dev.orrery.service.internal.store.Claim;
import dev.orrery.service.internal.store.Database;
import dev.orrery.service.internal.store.JournalHead;
import dev.orrery.service.internal.store.Receipt;
import dev.orrery.service.internal.store.Receipts;
import dev.orrery.service.internal.store.StoreException;
import dev.orrery.service.internal.store.WorldLog;
import dev.orrery.service.internal.store.WorldRow;
import dev.orrery.service.internal.store.WorldStore;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.TableChunk;
import dev.orrery.spec.internal.data.TableChunks;
import dev.orrery.spec.internal.model.Players;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where worlds are between processes: it takes new ones in, and gives stored ones back. */
public final class WorldArchive implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(WorldArchive.class);

  /**
   * A snapshot is read just to be checked if it takes at most one part in this many of the heap.
   */
  private static final int CHECKED_SHARE = 16;

  private final WorldFactory factory;
  private final WorldStore store;
  private final Receipts receipts;
  private final History history;
  private final boolean durable;
  private final boolean pauses;
  private final String release;
  private final Recovery recovery;

  /**
   * How worlds are kept.
   *
   * @param durable false if no worlds are stored
   * @param pauses whether every new world starts paused, as in a test
   * @param salvages whether a world that does not replay as it ran is salvaged as it is loaded
   */
  public record Settings(boolean durable, boolean pauses, boolean salvages) {}

  /** Keeps the worlds of a factory in this store. */
  public WorldArchive(
      WorldFactory factory, WorldStore store, Receipts receipts, Heap heap, Settings settings) {
    this.factory = factory;
    this.store = store;
    this.receipts = receipts;
    this.durable = settings.durable;
    this.pauses = settings.pauses;
    this.release = factory.release();
    this.history = new History(store, release, factory::restoreForReplay);
    this.recovery = new Recovery(factory, history, receipts, heap, settings.salvages);
  }

  /** A new world whose first snapshot is written. Nothing is stored until it is admitted. */
  public final class Newcomer {
    private final WorldDefinition definition;
    private final Simulation simulation;
    private final RunSettings course;
    private final @Nullable Checkpoint first;
    private final Worlds.Created created;
    private final TableChunks rows = new TableChunks();

    private Newcomer(WorldDefinition definition, WorldDefinition.Built built) {
      this.definition = definition;
      this.simulation = built.simulation();
      WorldMemoryGuard.of(simulation).checkNew();
      RunSettings start = RunSettings.of(definition, pauses);
      SystemFailedException failure = built.failure();
      try {
        simulation.tables().begin(durable ? rows::add : chunk -> {});
      } catch (SystemFailedException e) {
        failure = failure == null ? e : failure;
      }
      this.course =
          failure == null
              ? start
              : start.failed(
                  WorldInfo.Failure.logged(
                      definition.name(), simulation.world().getTick(), failure));
      built
          .simulation()
          .world()
          .access()
          .upgrades()
          .opaqueWarnings()
          .forEach(warning -> log.warn("In the world '{}': {}", definition.name(), warning));
      this.created =
          new Worlds.Created(WorldInfo.of(definition, simulation, course), built.warnings());
      this.first =
          durable
              ? history.write(WorldSetup.save(definition, simulation, definition.tickRate()), 0, 0)
              : null;
    }

    /** What its creator is told. */
    public Worlds.Created created() {
      return created;
    }

    /** Stores it in one commit with the deletion of the world that it replaces. */
    WorldSetup admit(@Nullable WorldLog replaced, @Nullable Claim claim) {
      Receipt receipt = Receipt.of(claim, created.toOutcome());
      if (first == null) {
        Journal journal = Journal.forgetful(receipts::give);
        journal.steered(course.write(), receipt);
        return new WorldSetup(definition, simulation, course, null, journal, null, null);
      }
      WorldLog stored = store.create(row(), first, rows(), replaced, receipt);
      return WorldSetup.stored(definition, simulation, course, null, stored, history);
    }

    /** Takes the rows with which its tables begin. */
    public List<TableChunk> rows() {
      return rows.drain();
    }

    /** Its first snapshot. */
    public Checkpoint snapshot() {
      return requireNonNull(first);
    }

    /** A row for it in the store, with a new id and no owner. */
    public WorldRow row() {
      String summary = WorldSummary.of(created.world(), simulation).write(0, release);
      return new WorldRow(
          definition.name(),
          Database.newId(),
          0,
          0,
          new JournalHead(snapshot().tick(), 0, course.write()),
          summary);
    }

    /** Deletes its snapshot, as it is not to be stored after all. */
    public void turnAway() {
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
    Simulation simulation = factory.restore(saved, definition);
    Players players = simulation.players();
    if (players != null) {
      players.dropTickets();
    }
    return new Newcomer(definition, new WorldDefinition.Built(simulation, null, List.of()));
  }

  /** Refuses what could not be stored now. */
  void checkWritable() {
    if (store.isAway()) {
      throw StoreException.away();
    }
  }

  /**
   * The refusal of a world that is not among those of this process. In a shared store it may be.
   */
  RuntimeException notHere(String name, Set<String> here) {
    return store.isShared() && store.row(name) != null
        ? StoreException.moved(name)
        : WorldException.unknown(WorldException.Kind.NOT_FOUND, "world", name, here);
  }

  WorldStore store() {
    return store;
  }

  /** The versions of the service and of its modules. */
  String release() {
    return release;
  }

  /** Whether a world's newest snapshot is found damaged. One that is too large to try passes. */
  boolean isDamaged(WorldRow row) {
    try {
      history.readNewest(row.id(), Runtime.getRuntime().maxMemory() / CHECKED_SHARE);
      return false;
    } catch (WorldException e) {
      return e.getKind() != WorldException.Kind.LIMIT;
    } catch (StoreException e) {
      return e.kind() == StoreException.Kind.DAMAGED;
    }
  }

  Recovery.Salvaged salvage(WorldLog stored, @Nullable Claim claim) {
    return recovery.salvage(stored, claim);
  }

  /** Takes a stored world over; null if there is none. */
  @Nullable WorldSetup load(
      WorldRow row, @Nullable WorldSummary asleep, @Nullable WorldLog closed) {
    recovery.makeRoom(row.name(), asleep);
    WorldLog stored = closed == null ? store.take(row.id()) : store.reopen(closed);
    return stored == null ? null : recovery.of(row.name(), stored, asleep);
  }

  /** A world that cannot be loaded, as the store has it. That takes none of its code. */
  SavedWorld stored(WorldSetup world, WorldException whyNotLoaded) {
    SavedWorld saved = history.stored(requireNonNull(world.log()));
    if (saved == null) {
      throw whyNotLoaded;
    }
    return saved;
  }

  /** A world that another process runs, as the store has it now or at a kept tick. */
  public SavedWorld recallStored(String name, @Nullable Long tick) {
    WorldRow row = store.row(name);
    if (row == null) {
      throw WorldEntry.gone(name);
    }
    long now = row.head().tick();
    return SavedWorld.of(
        history.at(store.unowned(row), tick == null ? now : tick, now), Json.object("name", name));
  }

  /** A running world as it was at another tick than this one of now. */
  SavedWorld recall(WorldSetup world, WorldInfo now, long tick) {
    History.checkKept(tick, keptFrom(world, now.tick()), now.tick(), "tick");
    return WorldSetup.save(
        world.definition(),
        history.at(requireNonNull(world.log()), tick, now.tick()),
        now.tickRate());
  }

  /** The oldest tick of a running world that can be had again. It asks the store. */
  long keptFrom(WorldSetup world, long now) {
    return world.log() == null ? now : history.keptFrom(world.log().id(), now);
  }

  History history() {
    return history;
  }

  @Override
  public void close() {
    history.close();
  }
}
