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
 * A copy of a stored world that moves forward through its journal, one tick at a time. Where the
 * store has a snapshot, it goes on from that: the journal before one may have been dropped, and a
 * failure before one might not happen again.
 */
public final class Playback {
  /** Looks on. All calls come on the thread that plays. */
  public interface Watcher {
    /** The world is this copy from now on: at the start, and after each snapshot. */
    default void began(Simulation copy, boolean atCreation) {}

    /** A request has written, and observers are still to hear of it. */
    default void wrote(JournalEntry entry) {}

    /** The world is just before its next tick. Tells whether to go on. */
    default boolean tickEnded() {
      return true;
    }
  }

  /** A moment of a world: after a tick, and after an entry of the journal. */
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
   * Plays to the end of a tick, up to which all must be committed.
   *
   * @param checkpoints all of the world's, oldest first
   * @param ticked is told after each tick, before any write in it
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
      // The snapshot has what came of it.
    }
    simulation = history.restoreForReplay(history.read(checkpoint));
    replay = new Replay(simulation, checkpoint.seq(), Replay.Differences.NONE_ALLOWED);
    entries.clear();
    hasAllEntries = false;
    showTo(watcher, false);
  }

  /** Plays the writes of the present tick, up to an entry. */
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
