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

/**
 * The persistence layer as the registry sees it. It builds and stores new worlds, loads stored ones
 * through {@link Recovery}, and reconstructs a world at a past tick through {@link History}.
 */
public final class WorldArchive implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(WorldArchive.class);

  /**
   * A snapshot is test-read for damage only if it needs at most the maximum heap size divided by
   * this.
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
   * The settings for storing and loading worlds.
   *
   * @param durable false if worlds are kept in memory only
   * @param pauses whether every new world starts paused, as in a test
   * @param salvages whether a world whose replay differs from its journal is salvaged automatically
   *     when it is loaded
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

  /**
   * A new world that has been built but is not yet in the store's table of worlds. Its first
   * snapshot is already written as a draft, and must be either committed with the world or
   * discarded by {@link #reject}.
   */
  public final class Newcomer {
    private final WorldDefinition definition;
    private final Simulation simulation;
    private final RunSettings runSettings;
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
      this.runSettings =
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
          new Worlds.Created(WorldInfo.of(definition, simulation, runSettings), built.warnings());
      this.first =
          durable
              ? history.write(WorldSetup.save(definition, simulation, definition.tickRate()), 0, 0)
              : null;
    }

    /** Returns the result for the client that created the world. */
    public Worlds.Created created() {
      return created;
    }

    /** Stores the world. The world that it replaces, if any, is deleted in the same transaction. */
    WorldSetup admit(@Nullable WorldLog replaced, @Nullable Claim claim) {
      Receipt receipt = Receipt.of(claim, created.toOutcome());
      if (first == null) {
        Journal journal = Journal.forgetful(receipts::give);
        journal.settingsChanged(runSettings.write(), receipt);
        return new WorldSetup(definition, simulation, runSettings, null, journal, null, null);
      }
      WorldLog stored = store.create(row(), first, rows(), replaced, receipt);
      return WorldSetup.stored(definition, simulation, runSettings, null, stored, history);
    }

    /** Removes and returns the initial rows of the world's tables. */
    public List<TableChunk> rows() {
      return rows.drain();
    }

    /** Returns the world's first snapshot. */
    public Checkpoint snapshot() {
      return requireNonNull(first);
    }

    /** Creates a database row for the world, with a new id and no owner. */
    public WorldRow row() {
      String summary = WorldSummary.of(created.world(), simulation).write(0, release);
      return new WorldRow(
          definition.name(),
          Database.newId(),
          0,
          0,
          new JournalHead(snapshot().tick(), 0, runSettings.write()),
          summary);
    }

    /** Deletes the draft snapshot of a world that will not be stored after all. */
    public void reject() {
      if (first != null) {
        store.snapshots().discard(first.id());
      }
    }
  }

  /** Builds a new world at tick 0. */
  public Newcomer build(WorldDefinition definition) {
    return new Newcomer(definition, factory.build(definition));
  }

  /** Builds a new world that continues from a saved one. */
  public Newcomer restore(SavedWorld saved, WorldDefinition definition) {
    Simulation simulation = factory.restore(saved, definition);
    Players players = simulation.players();
    if (players != null) {
      players.dropTickets();
    }
    return new Newcomer(definition, new WorldDefinition.Built(simulation, null, List.of()));
  }

  /** Throws if the store is currently unable to accept writes. */
  void checkWritable() {
    if (store.isAway()) {
      throw StoreException.away();
    }
  }

  /**
   * Creates the exception for a world that this process does not have: "moved" if it exists in a
   * shared store, and otherwise "not found".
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

  /**
   * Test-reads a world's newest snapshot, and returns whether it is damaged. A snapshot that is too
   * large to try counts as intact.
   */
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

  /** Takes ownership of a stored world and loads it. Returns null if the store no longer has it. */
  @Nullable WorldSetup load(
      WorldRow row, @Nullable WorldSummary asleep, @Nullable WorldLog closed) {
    recovery.makeRoom(row.name(), asleep);
    WorldLog stored = closed == null ? store.take(row.id()) : store.reopen(closed);
    return stored == null ? null : recovery.of(row.name(), stored, asleep);
  }

  /**
   * Returns the stored snapshot of a world that cannot be loaded, without running any of its code.
   * Throws {@code whyNotLoaded} if the snapshot is behind the journal.
   */
  SavedWorld stored(WorldSetup world, WorldException whyNotLoaded) {
    SavedWorld saved = history.stored(requireNonNull(world.log()));
    if (saved == null) {
      throw whyNotLoaded;
    }
    return saved;
  }

  /**
   * Reconstructs a world that another process runs, from the store alone. A null tick means the
   * last stored one.
   */
  public SavedWorld recallStored(String name, @Nullable Long tick) {
    WorldRow row = store.row(name);
    if (row == null) {
      throw WorldEntry.gone(name);
    }
    long now = row.head().tick();
    return SavedWorld.of(
        history.at(store.unowned(row), tick == null ? now : tick, now), Json.object("name", name));
  }

  /** Reconstructs a loaded world at a past tick, by replay. */
  SavedWorld recall(WorldSetup world, WorldInfo now, long tick) {
    History.checkKept(tick, keptFrom(world, now.tick()), now.tick(), "tick");
    return WorldSetup.save(
        world.definition(),
        history.at(requireNonNull(world.log()), tick, now.tick()),
        now.tickRate());
  }

  /** Queries the store for the oldest tick at which a loaded world can be reconstructed. */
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
