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
 * Answers questions about the past of stored worlds, on copies. It blocks, and costs live worlds
 * nothing.
 */
public final class PastReader {
  private static final Duration KEPT_FOR = Duration.ofMinutes(2);
  private static final int MAX_WORLDS = 64;

  private final History history;
  private final LoadingCache<WorldLog, PastCache> copies;

  /** Something that is asked of a stretch of ticks. */
  public interface Question<R> extends Playback.Watcher {
    /**
     * The tick at whose end it must see the world first. If that is not kept, it sees the oldest.
     */
    long firstTick();

    long lastTick();

    /** Its answer, once the copy has been played. */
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

  /** A read at one tick, as a question. */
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
   * Answers a question about ticks that are kept and committed.
   *
   * @param lease holds the result. Once it is closed, as when its client has left, the work ends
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

  /** A copy that is as near before a tick as can be had. */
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
