package dev.orrery.service.internal.history;

import dev.orrery.service.internal.store.Checkpoint;
import dev.orrery.service.internal.store.JournalEntry;
import dev.orrery.service.internal.store.WorldLog;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * A private copy of a stored world that is replayed forward, one tick at a time, for reads of the
 * past. One thread uses it at a time.
 *
 * <p>Whenever it reaches a checkpoint, it continues from that snapshot instead of its own state.
 * The journal before a checkpoint may have been pruned, and a failure before one might not happen
 * again in a replay.
 */
public final class Playback {
  /** Observes a playback. All calls are made on the thread that runs it. */
  public interface Watcher {
    /**
     * Called with the simulation to observe from now on: at the start, and again after each
     * checkpoint is restored.
     */
    default void began(Simulation copy, boolean atCreation) {}

    /**
     * Called after a request's write has been applied, before the flush that notifies observers.
     */
    default void wrote(JournalEntry entry) {}

    /**
     * Called when a tick and the writes after it have been replayed. Returns whether to continue.
     */
    default boolean tickEnded() {
      return true;
    }
  }

  /**
   * A point in a world's history: the last tick that has run, and the last journal entry that has
   * been applied.
   */
  record Position(long tick, long seq) implements Comparable<Position> {
    static Position of(Checkpoint checkpoint) {
      return new Position(checkpoint.tick(), checkpoint.seq());
    }

    @Override
    public int compareTo(Position other) {
      return tick != other.tick ? Long.compare(tick, other.tick) : Long.compare(seq, other.seq);
    }
  }

  private final History history;
  private final WorldLog log;
  private final Deque<JournalEntry> entries = new ArrayDeque<>();
  private Simulation simulation;
  private Replay replay;
  private boolean hasAllEntries;

  Playback(History history, WorldLog log, SavedWorld saved, long seq) {
    this.history = history;
    this.log = log;
    this.simulation = history.restoreForReplay(saved);
    this.replay = new Replay(simulation, seq, Replay.Differences.NONE_ALLOWED);
  }

  Simulation simulation() {
    return simulation;
  }

  Position position() {
    return new Position(simulation.world().getTick(), replay.seq());
  }

  /**
   * Replays to the end of a tick. Everything up to that point must be committed.
   *
   * @param checkpoints all of the world's checkpoints, oldest first
   * @param ticked runs after each tick, before the writes that follow it
   */
  void playTo(long lastTick, List<Checkpoint> checkpoints, Watcher watcher, Runnable ticked)
      throws Replay.Mismatch {
    Deque<Checkpoint> ahead = new ArrayDeque<>(checkpoints);
    ahead.removeIf(checkpoint -> Position.of(checkpoint).compareTo(position()) <= 0);
    entries.clear();
    hasAllEntries = false;
    showTo(watcher, position().equals(new Position(0, 0)));
    try {
      while (true) {
        long tick = simulation.world().getTick();
        while (!ahead.isEmpty() && ahead.element().tick() == tick) {
          playUpTo(ahead.remove(), lastTick, watcher);
        }
        playWrites(Long.MAX_VALUE, lastTick);
        if (!watcher.tickEnded() || tick >= lastTick) {
          return;
        }
        if (!ahead.isEmpty() && ahead.element().tick() == tick + 1) {
          playUpTo(ahead.remove(), lastTick, watcher);
        } else {
          replay.advanceTo(tick + 1);
          ticked.run();
        }
      }
    } finally {
      entries.clear();
      replay.afterWrite = entry -> {};
      simulation.world().access().afterEachWriter(name -> {});
    }
  }

  private void showTo(Watcher watcher, boolean atCreation) {
    replay.afterWrite = watcher::wrote;
    watcher.began(simulation, atCreation);
  }

  private void playUpTo(Checkpoint checkpoint, long lastTick, Watcher watcher) {
    try {
      replay.advanceTo(checkpoint.tick());
      playWrites(checkpoint.seq(), lastTick);
    } catch (Replay.Mismatch failedOrDropped) {
      // The snapshot that is restored next has the correct state anyway.
    }
    simulation = history.restoreForReplay(history.read(checkpoint));
    replay = new Replay(simulation, checkpoint.seq(), Replay.Differences.NONE_ALLOWED);
    entries.clear();
    hasAllEntries = false;
    showTo(watcher, false);
  }

  /** Replays the writes that follow the current tick, up to entry {@code lastSeq}. */
  private void playWrites(long lastSeq, long lastTick) throws Replay.Mismatch {
    while (true) {
      if (entries.isEmpty() && !hasAllEntries) {
        hasAllEntries = !entries.addAll(history.entries(log, replay.seq(), lastTick));
      }
      JournalEntry next = entries.peek();
      if (next == null || next.seq() > lastSeq || next.tick() > simulation.world().getTick()) {
        return;
      }
      replay.play(entries.remove());
    }
  }
}
