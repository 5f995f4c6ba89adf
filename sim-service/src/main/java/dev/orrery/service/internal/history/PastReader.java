package dev.orrery.service.internal.history;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.memory.MemoryAccount;
import dev.orrery.service.internal.memory.NoRoomException;
import dev.orrery.service.internal.memory.WorldMemoryGuard;
import dev.orrery.service.internal.store.Checkpoint;
import dev.orrery.service.internal.store.WorldLog;
import dev.orrery.spec.internal.commands.Read;
import dev.orrery.spec.internal.model.Simulation;
import java.time.Duration;
import java.util.List;

/**
 * Runs queries about the past of stored worlds. Each query replays a private copy of the world on
 * the calling thread, so it blocks the caller but never the live world. The replay starts from the
 * nearest checkpoint, or from something nearer in the world's {@link PastCache}.
 */
public final class PastReader {
  private static final Duration KEPT_FOR = Duration.ofMinutes(2);
  private static final int MAX_WORLDS = 64;

  private final History history;
  private final LoadingCache<WorldLog, PastCache> copies;

  /** A query over a range of ticks, which observes a replay and then produces a result. */
  public interface Question<R> extends Playback.Watcher {
    /**
     * Returns the first tick whose final state the query must see. If that tick is not retained,
     * the replay starts at the oldest one that is.
     */
    long firstTick();

    long lastTick();

    /** Returns the result, once the replay has finished. */
    R answer(Simulation copy);
  }

  public PastReader(History history, MemoryAccount account) {
    this.history = history;
    this.copies =
        Caffeine.newBuilder()
            .maximumSize(MAX_WORLDS)
            .expireAfterAccess(KEPT_FOR)
            .scheduler(Scheduler.systemScheduler())
            .<WorldLog, PastCache>evictionListener(
                (log, evicted, cause) -> requireNonNull(evicted).close())
            .build(log -> new PastCache(account));
  }

  /** Wraps a read as a query about a single tick. */
  public static <R> Question<R> at(long tick, Read<R> read) {
    return new Question<>() {
      @Override
      public long firstTick() {
        return tick;
      }

      @Override
      public long lastTick() {
        return tick;
      }

      @Override
      public R answer(Simulation copy) {
        return copy.read(() -> read.from(copy));
      }
    };
  }

  /**
   * Runs a query over ticks that are retained and committed.
   *
   * @param lease accounts for the query's memory. Closing it, as happens when the client
   *     disconnects, cancels the replay
   */
  public <R> R answer(WorldLog log, Question<R> question, Lease lease) {
    PastCache kept = copies.get(log);
    List<Checkpoint> checkpoints = history.checkpoints(log.id());
    Playback copy = begin(log, kept, checkpoints, question.firstTick());
    Playback.Position start = copy.position();
    history.play(
        log,
        start,
        question.lastTick(),
        () ->
            copy.playTo(
                question.lastTick(), checkpoints, question, () -> keepOn(copy, kept, lease)));
    try {
      return WorldMemoryGuard.of(copy.simulation())
          .read(lease, () -> question.answer(copy.simulation()));
    } finally {
      kept.rest(copy);
    }
  }

  private static void keepOn(Playback copy, PastCache kept, Lease lease) {
    if (lease.isClosed() || Thread.currentThread().isInterrupted()) {
      throw new NoRoomException("The request has been given up.");
    }
    kept.offer(copy);
  }

  /** Returns a playback at the latest available position that is not past a tick. */
  private Playback begin(WorldLog log, PastCache kept, List<Checkpoint> checkpoints, long tick) {
    kept.dropBefore(Playback.Position.of(checkpoints.get(0)));
    Checkpoint stored = History.lastUpTo(checkpoints, tick);
    PastCache.Keyframe keyframe = kept.keyframe(tick);
    if (keyframe != null && keyframe.position().compareTo(Playback.Position.of(stored)) <= 0) {
      keyframe = null;
    }
    Playback resting =
        kept.take(keyframe != null ? keyframe.position() : Playback.Position.of(stored), tick);
    return resting != null
        ? resting
        : keyframe != null
            ? new Playback(history, log, keyframe.saved(), keyframe.position().seq())
            : new Playback(history, log, history.read(stored), stored.seq());
  }
}
