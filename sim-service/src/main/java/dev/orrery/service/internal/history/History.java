package dev.orrery.service.internal.history;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.memory.WorldMemoryGuard;
import dev.orrery.service.internal.store.Checkpoint;
import dev.orrery.service.internal.store.Daemons;
import dev.orrery.service.internal.store.Entry;
import dev.orrery.service.internal.store.Snapshots;
import dev.orrery.service.internal.store.Store;
import dev.orrery.service.internal.store.StoreException;
import dev.orrery.service.internal.store.WorldLog;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The past of stored worlds: how it is written, and how any kept moment of it is made again. */
public final class History implements AutoCloseable {
  private static final int WRITERS = 2;
  private static final int MAX_TRIES = 3;

  private final Store store;
  private final String release;
  private final Function<SavedWorld, Simulation> restore;

  /** Each world waits here at most once. */
  private final ScheduledThreadPoolExecutor writers =
      new ScheduledThreadPoolExecutor(
          WRITERS, Daemons.named("orrery-snapshot-"), new ThreadPoolExecutor.DiscardPolicy());

  /**
   * A world as far as its journal could be replayed.
   *
   * @param current whether the store has it as it is, in a snapshot by this release
   * @param mismatch why the replay stopped early, or null
   */
  public record Replayed(
      WorldDefinition definition,
      Simulation simulation,
      boolean current,
      @Nullable String mismatch) {}

  /** What a replay starts from. The snapshot is let go, as it would keep alive what writes free. */
  private record Restored(WorldDefinition definition, Simulation simulation) {}

  /**
   * The past in this store.
   *
   * @param release names the code that runs worlds. Other code might replay them differently
   * @param restore makes a simulation with no limits
   */
  public History(Store store, String release, Function<SavedWorld, Simulation> restore) {
    this.store = store;
    this.release = release;
    this.restore = restore;
  }

  /** The journal of a world whose log is level with it. */
  public Journal journal(WorldLog log, Simulation simulation, Supplier<SavedWorld> save) {
    return new StoredJournal(
        log,
        simulation,
        save,
        WorldMemoryGuard.of(simulation)::hasRoomForCopy,
        new Checkpointer(this, log),
        store.retention().ticks());
  }

  /** Stores the bytes of a world as it was after this entry. The result is for its log. */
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

  /** The world as it was when its log was last committed. */
  public Replayed recover(WorldLog log) {
    return recover(log, restore);
  }

  /** The same, in a simulation that is made so. */
  public Replayed recover(WorldLog log, Function<SavedWorld, Simulation> making) {
    return replay(
        log,
        newest(log.id()),
        log.head().tick(),
        log.head().seq(),
        making,
        Replay.Differences.NONE_ALLOWED);
  }

  /** A world as far as its journal goes, and what went otherwise on the way. */
  public record Salvaged(Replayed replayed, Salvage report) {}

  /** Replays all of a journal, whatever comes out otherwise than it did. */
  public Salvaged salvage(WorldLog log) {
    Salvage report = new Salvage();
    return new Salvaged(
        replay(log, newest(log.id()), log.head().tick(), log.head().seq(), restore, report),
        report);
  }

  /**
   * Reads a world's newest snapshot, only to see whether it can be.
   *
   * @throws WorldException as {@link Snapshot#read} does
   */
  public void readNewest(long world, long maxMemoryBytes) {
    var unused = store.snapshots().read(newest(world).id(), maxMemoryBytes);
  }

  /**
   * A world as the store has it, with no code run; null if that would leave out any of its journal.
   */
  public @Nullable SavedWorld stored(WorldLog log) {
    Checkpoint last = newest(log.id());
    return last.seq() == log.head().seq() && last.tick() == log.head().tick() ? read(last) : null;
  }

  private SavedWorld read(Checkpoint checkpoint) {
    return SavedWorld.of(store.snapshots().read(checkpoint.id(), Runtime.getRuntime().maxMemory()));
  }

  private Checkpoint newest(long world) {
    List<Checkpoint> all = store.checkpoints(world);
    if (all.isEmpty()) {
      throw WorldException.invalid("The store has no snapshot of it.");
    }
    return all.get(all.size() - 1);
  }

  /** The world just before the tick after this one began. All up to then must be committed. */
  public Simulation at(WorldLog log, long tick, long now) {
    Checkpoint start = startFor(log, tick, now);
    for (int tries = 0; tries < MAX_TRIES; tries++) {
      Replayed replayed = null;
      WorldException damage = null;
      try {
        replayed = replay(log, start, tick, 0, restore, Replay.Differences.NONE_ALLOWED);
      } catch (WorldException e) {
        damage = e;
      }
      // A new snapshot may have made the store drop some of what was being read.
      Checkpoint used = start;
      start = startFor(log, tick, now);
      if (start.equals(used)) {
        if (replayed == null || replayed.mismatch != null) {
          String why =
              replayed == null ? requireNonNull(damage).getMessage() : replayed.mismatch + ".";
          throw WorldException.conflict(
              "Cannot go back to tick %d: %s Use a later tick.".formatted(tick, why));
        }
        return replayed.simulation;
      }
    }
    throw new StoreException(
        StoreException.Kind.BUSY, "The world's past is changing too fast. Try again shortly.");
  }

  private Checkpoint startFor(WorldLog log, long tick, long now) {
    List<Checkpoint> usable =
        store.checkpoints(log.id()).stream()
            .filter(saved -> saved.writtenBy().equals(release))
            .toList();
    long oldest =
        usable.isEmpty() ? now : Math.max(usable.get(0).tick(), now - store.retention().ticks());
    if (tick < oldest || tick > now) {
      throw notKept(tick, Math.min(oldest, now), now);
    }
    return usable.stream()
        .filter(saved -> saved.tick() <= tick)
        .reduce((older, newer) -> newer)
        .orElseThrow();
  }

  /** The refusal of a tick outside the kept range. */
  public static WorldException notKept(long tick, long oldest, long now) {
    return WorldException.invalid(
            "Tick %d is not kept. Choose one from %d to %d.".formatted(tick, oldest, now))
        .within(List.of("tick"));
  }

  private Replayed replay(
      WorldLog log,
      Checkpoint start,
      long tick,
      long leastSeq,
      Function<SavedWorld, Simulation> making,
      Replay.Differences differences) {
    Restored restored = restore(start, making);
    Simulation simulation = restored.simulation;
    Replay replay = new Replay(simulation, start.seq(), differences);
    simulation.world().access().setReplaying(true);
    try {
      List<Entry> page;
      do {
        page = store.entries(log, replay.seq(), tick);
        for (Entry entry : page) {
          replay.play(entry);
        }
      } while (!page.isEmpty());
      replay.expectUpTo(leastSeq);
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
