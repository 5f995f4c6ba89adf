package dev.orrery.service.internal.history;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.memory.WorldMemoryGuard;
import dev.orrery.service.internal.store.Checkpoint;
import dev.orrery.service.internal.store.DaemonThreads;
import dev.orrery.service.internal.store.JournalEntry;
import dev.orrery.service.internal.store.Snapshots;
import dev.orrery.service.internal.store.StoreException;
import dev.orrery.service.internal.store.WorldLog;
import dev.orrery.service.internal.store.WorldStore;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes the snapshots of stored worlds, and reconstructs a world at any retained tick.
 *
 * <p>A world's history consists of checkpoints, which are snapshots, and a journal of the writes
 * between them. Ticks are deterministic, so a state is rebuilt by restoring a checkpoint and
 * replaying the journal from there. Replays block the calling thread. Periodic snapshots are
 * written by two background threads that all worlds share.
 */
public final class History implements AutoCloseable {
  private static final int WRITERS = 2;
  private static final int MAX_TRIES = 3;

  private final WorldStore store;
  private final String release;
  private final Function<SavedWorld, Simulation> restore;

  /** The threads that write snapshots. Each world is queued at most once. */
  private final ScheduledThreadPoolExecutor writers =
      new ScheduledThreadPoolExecutor(
          WRITERS, DaemonThreads.named("orrery-snapshot-"), new ThreadPoolExecutor.DiscardPolicy());

  /**
   * A world that has been replayed as far as its journal allowed.
   *
   * @param current whether the newest snapshot already has this state and was written by this
   *     release
   * @param mismatch why the replay stopped early, or null if it did not
   */
  public record Replayed(
      WorldDefinition definition,
      Simulation simulation,
      boolean current,
      @Nullable String mismatch) {}

  /**
   * The starting point of a replay. It omits the snapshot, which would keep objects reachable after
   * replayed writes have removed them.
   */
  private record Restored(WorldDefinition definition, Simulation simulation) {}

  /**
   * Creates the history of the worlds in a store.
   *
   * @param release the versions of the service and its modules. Other versions might replay a
   *     journal differently
   * @param restore creates a simulation with no limits
   */
  public History(WorldStore store, String release, Function<SavedWorld, Simulation> restore) {
    this.store = store;
    this.release = release;
    this.restore = restore;
  }

  /**
   * Creates the journal for a world. The simulation must be in the state that the head of its log
   * describes.
   */
  public Journal journal(WorldLog log, Simulation simulation, Supplier<SavedWorld> save) {
    return new StoredJournal(
        log,
        simulation,
        save,
        WorldMemoryGuard.of(simulation)::hasRoomForCopy,
        new Checkpointer(this, log),
        store.retention().ticks());
  }

  /**
   * Writes a snapshot of a world as of journal entry {@code seq}. The caller must add the returned
   * checkpoint to the world's log.
   */
  public Checkpoint write(SavedWorld saved, long seq, long journalBytes) {
    Snapshots.Draft draft = store.snapshots().write(saved.toSnapshot());
    return new Checkpoint(draft.id(), saved.tick(), seq, draft.bytes() + journalBytes, release);
  }

  boolean hasIdleWriter() {
    return writers.getQueue().size() < WRITERS;
  }

  void writeLater(Runnable work, long delayMillis) {
    var unused = writers.schedule(work, delayMillis, TimeUnit.MILLISECONDS);
  }

  /**
   * Rebuilds a world's last committed state, with no limits. The replay stops at the first
   * difference from the journal.
   */
  public Replayed recover(WorldLog log) {
    return recover(log, restore);
  }

  /** Like {@link #recover(WorldLog)}, but creates the simulation with the given function. */
  public Replayed recover(WorldLog log, Function<SavedWorld, Simulation> making) {
    return replay(log, making, Replay.Differences.NONE_ALLOWED);
  }

  /** A world that has been replayed to the end of its journal, with a report of the differences. */
  public record Salvaged(Replayed replayed, Salvage report) {}

  /** Replays a whole journal, and records differences instead of stopping at them. */
  public Salvaged salvage(WorldLog log) {
    Salvage report = new Salvage();
    return new Salvaged(replay(log, restore, report), report);
  }

  /**
   * Reads a world's newest snapshot only to check that it is readable.
   *
   * @throws WorldException if the snapshot is missing, invalid or too large
   */
  public void readNewest(long world, long maxMemoryBytes) {
    var unused = store.snapshots().read(newest(world).id(), maxMemoryBytes);
  }

  /**
   * Reads a world's newest snapshot without running any of its code. Returns null if the journal
   * goes beyond that snapshot.
   */
  public @Nullable SavedWorld stored(WorldLog log) {
    Checkpoint last = newest(log.id());
    return last.seq() == log.head().seq() && last.tick() == log.head().tick() ? read(last) : null;
  }

  SavedWorld read(Checkpoint checkpoint) {
    return SavedWorld.of(store.snapshots().read(checkpoint.id(), Runtime.getRuntime().maxMemory()));
  }

  private Checkpoint newest(long world) {
    List<Checkpoint> all = store.checkpoints(world);
    if (all.isEmpty()) {
      throw WorldException.invalid("The store has no snapshot of it.");
    }
    return all.get(all.size() - 1);
  }

  /**
   * Reconstructs a world at the end of a tick, including the writes before the next tick.
   * Everything up to that point must be committed.
   */
  public Simulation at(WorldLog log, long tick, long now) {
    for (int tries = 1; ; tries++) {
      checkKept(tick, keptFrom(log.id(), now), now, "tick");
      try {
        Checkpoint start = lastUpTo(checkpoints(log.id()), tick);
        List<Playback> copy = new ArrayList<>(1);
        play(
            log,
            Playback.Position.of(start),
            tick,
            () -> {
              copy.add(new Playback(this, log, read(start), start.seq()));
              copy.get(0).playTo(tick, List.of(), new Playback.Watcher() {}, () -> {});
            });
        return copy.get(0).simulation();
      } catch (StoreException e) {
        if (e.kind() != StoreException.Kind.BUSY || tries == MAX_TRIES) {
          throw e;
        }
      }
    }
  }

  interface Playing {
    void run() throws Replay.Mismatch;
  }

  /**
   * Runs a replay that starts at a position. Throws if it differs from the journal, or if the
   * history that it read was pruned in the meantime.
   */
  void play(WorldLog log, Playback.Position start, long tick, Playing playing) {
    String why = null;
    try {
      playing.run();
    } catch (Replay.Mismatch e) {
      why = e.getMessage() + ".";
    } catch (WorldException e) {
      if (e.getKind() == WorldException.Kind.LIMIT) {
        throw e;
      }
      why = e.getMessage();
    }
    // A new snapshot may have made the store drop some of what was being read.
    if (Playback.Position.of(checkpoints(log.id()).get(0)).compareTo(start) > 0) {
      throw changing();
    }
    if (why != null) {
      throw WorldException.conflict(
          "Cannot go back to tick %d: %s Use a later tick.".formatted(tick, why));
    }
  }

  private static StoreException changing() {
    return new StoreException(
        StoreException.Kind.BUSY, "The world's past is changing too fast. Try again shortly.");
  }

  /**
   * Returns the checkpoints of a world that this release can replay from, oldest first. Throws if
   * there are none.
   */
  List<Checkpoint> checkpoints(long world) {
    List<Checkpoint> usable = usable(world);
    if (usable.isEmpty()) {
      throw changing();
    }
    return usable;
  }

  private List<Checkpoint> usable(long world) {
    return store.checkpoints(world).stream()
        .filter(saved -> saved.writtenBy().equals(release))
        .toList();
  }

  /** Returns the last checkpoint at or before a tick, or the oldest if there is none. */
  static Checkpoint lastUpTo(List<Checkpoint> checkpoints, long tick) {
    return checkpoints.stream()
        .filter(saved -> saved.tick() <= tick)
        .reduce(checkpoints.get(0), (older, newer) -> newer);
  }

  /** Returns the oldest tick at which a world can be reconstructed. */
  public long keptFrom(long world, long now) {
    List<Checkpoint> usable = usable(world);
    return usable.isEmpty()
        ? now
        : Math.min(now, Math.max(usable.get(0).tick(), now - store.retention().ticks()));
  }

  Simulation restoreForReplay(SavedWorld saved) {
    Simulation simulation = restore.apply(saved);
    simulation.world().access().setReplaying(true);
    return simulation;
  }

  List<JournalEntry> entries(WorldLog log, long afterSeq, long lastTick) {
    return store.entries(log, afterSeq, lastTick);
  }

  /**
   * Throws if a tick is outside the retained range.
   *
   * @param name the request parameter that the error refers to
   */
  public static void checkKept(long tick, long oldest, long now, String name) {
    if (tick < oldest || tick > now) {
      throw WorldException.invalid(
              "Tick %d is not kept. Choose one from %d to %d.".formatted(tick, oldest, now))
          .within(List.of(name));
    }
  }

  private Replayed replay(
      WorldLog log, Function<SavedWorld, Simulation> making, Replay.Differences differences) {
    Checkpoint start = newest(log.id());
    long tick = log.head().tick();
    Restored restored = restore(start, making);
    Simulation simulation = restored.simulation;
    Replay replay = new Replay(simulation, start.seq(), differences);
    simulation.world().access().setReplaying(true);
    try {
      List<JournalEntry> page;
      do {
        page = store.entries(log, replay.seq(), tick);
        for (JournalEntry entry : page) {
          replay.play(entry);
        }
      } while (!page.isEmpty());
      replay.expectUpTo(log.head().seq());
      replay.advanceTo(tick);
    } catch (Replay.Mismatch e) {
      return new Replayed(restored.definition, simulation, false, e.getMessage());
    } finally {
      simulation.world().access().setReplaying(false);
      simulation.world().access().replayInputs(Map.of());
    }
    boolean current =
        replay.seq() == start.seq() && tick == start.tick() && start.writtenBy().equals(release);
    return new Replayed(restored.definition, simulation, current, null);
  }

  private Restored restore(Checkpoint start, Function<SavedWorld, Simulation> making) {
    SavedWorld saved = read(start);
    return new Restored(saved.definition(Map.of()), making.apply(saved));
  }

  @Override
  public void close() {
    writers.shutdownNow();
  }
}
