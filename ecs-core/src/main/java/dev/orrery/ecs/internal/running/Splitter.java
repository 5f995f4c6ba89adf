package dev.orrery.ecs.internal.running;

import dev.orrery.ecs.Callbacks;
import dev.orrery.ecs.internal.changes.BlockCopy;
import dev.orrery.ecs.internal.changes.Changes;
import dev.orrery.ecs.internal.storage.UndoLog;
import dev.orrery.ecs.internal.threads.ParallelScope;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.threads.WorkerPool;
import dev.orrery.ecs.internal.writes.CommandApplier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the parts of a {@link Split}, with the outcome of running them in order.
 *
 * <p>It begins on the calling thread, and shares out the rest once the clock shows that to be worth
 * it. A shared part copies the rows that it may write. Afterwards the parts up to the first that
 * failed report their changes and have their postponed writes made, in order. The parts after it
 * are taken back.
 */
public final class Splitter {
  /** A shorter sample says little about the rest. */
  private static final long SAMPLE_NANOS = 20_000;

  /** Rows that are written faster than this take as long to copy as a helper would save. */
  private static final long LEAST_NANOS_PER_ROW = 3;

  /** What became of one shared part. */
  private static final class Outcome {
    @Nullable ParallelScope scope;
    List<BlockCopy> copies = List.of();
    @Nullable Throwable thrown;
  }

  private final ThreadGuard guard;
  private final WorkerPool pool;
  private final UndoLog undo;
  private final Changes changes;
  private final CommandApplier commands;

  public Splitter(
      ThreadGuard guard, WorkerPool pool, UndoLog undo, Changes changes, CommandApplier commands) {
    this.guard = guard;
    this.pool = pool;
    this.undo = undo;
    this.changes = changes;
    this.commands = commands;
  }

  public int threads() {
    return pool.threads;
  }

  /** Visits the rows of all matches, and may write these components of them in place. */
  void rows(Selection selection, Set<String> written, QuerySplit.Visitor visitor) {
    commands.inQuery(() -> run(new QuerySplit(selection.runs(), written, visitor)));
  }

  /** Splits the numbers from 0 to before {@code count}, and returns the result of each range. */
  @SuppressWarnings("NullAway") // Every part stores its result.
  public <T extends @Nullable Object> List<T> ranges(int count, Callbacks.Range<T> work) {
    List<T> results = new ArrayList<>();
    Split split =
        new Split(Set.of(), count) {
          @Override
          int parts() {
            return partsOf(count);
          }

          @Override
          void runPart(int thread, int part) {
            int from = part * length;
            results.set(part, work.run(thread, from, from + Math.min(length, count - from)));
          }
        };
    results.addAll(Collections.nCopies(split.parts(), null));
    commands.inQuery(() -> run(split));
    return Collections.unmodifiableList(results);
  }

  /** Runs all parts. A query must be open, so that no row moves before all writes are made. */
  private Split run(Split split) {
    ParallelScope outer = guard.scope();
    ParallelScope first = ParallelScope.ofSplit(guard, outer, split.written);
    Throwable thrown = null;
    int done = 0;
    guard.switchTo(first);
    try {
      done = runAlone(split, split.parts() > 1 && mayShare(outer));
    } catch (Throwable failure) { // Kotlin throws checked exceptions unannounced.
      thrown = failure;
    } finally {
      guard.switchTo(outer);
    }
    List<Outcome> kept =
        thrown == null && done < split.parts() ? share(split, outer, done) : List.of();
    first.replay();
    for (Outcome outcome : kept) {
      if (outcome.scope != null) {
        outcome.scope.replay();
      }
      thrown = outcome.thrown;
    }
    if (thrown != null) {
      throw WorkerPool.rethrow(thrown);
    }
    return split;
  }

  /** Neither the undo log nor an open bulk write can be kept up from several threads. */
  private boolean mayShare(@Nullable ParallelScope outer) {
    return pool.threads > 1
        && (outer == null || !outer.isSplit())
        && !undo.isActive()
        && !changes.hasOpenBulkWrite();
  }

  /** Runs parts until the rest is worth sharing, and returns how many it ran. */
  private int runAlone(Split split, boolean mayShare) {
    if (mayShare && pool.eager) {
      split.runPart(0, 0);
      return 1;
    }
    int parts = split.parts();
    long start = mayShare ? System.nanoTime() : 0;
    for (int done = 1; done <= parts; done++) {
      split.runPart(0, done - 1);
      if (mayShare && Integer.bitCount(done) == 1 && parts - done > 1) {
        long nanos = System.nanoTime() - start;
        if (nanos >= SAMPLE_NANOS
            && nanos / done * (parts - done) >= WorkerPool.WORTHWHILE_NANOS
            && (split.written.isEmpty() || nanos / done >= LEAST_NANOS_PER_ROW * split.length)) {
          return done;
        }
      }
    }
    return parts;
  }

  /** Runs the parts from this one on, on all threads, and returns the outcomes that stand. */
  private List<Outcome> share(Split split, @Nullable ParallelScope outer, int first) {
    List<Outcome> outcomes = Stream.generate(Outcome::new).limit(split.parts() - first).toList();
    pool.share(
        first,
        split.parts(),
        (thread, part) -> runShared(split, outer, thread, part, outcomes.get(part - first)));
    int standing = 0;
    for (boolean failed = false; !failed && standing < outcomes.size(); standing++) {
      BlockCopy.reportAll(outcomes.get(standing).copies);
      failed = outcomes.get(standing).thrown != null;
    }
    for (Outcome overtaken : outcomes.subList(standing, outcomes.size())) {
      overtaken.copies.forEach(BlockCopy::restore);
    }
    return outcomes.subList(0, standing);
  }

  private boolean runShared(
      Split split, @Nullable ParallelScope outer, int thread, int part, Outcome outcome) {
    ParallelScope before = null;
    try {
      outcome.scope = ParallelScope.ofSplit(guard, outer, split.written);
      before = guard.switchTo(outcome.scope);
      outcome.copies = split.copyRows(part);
      split.runPart(thread, part);
    } catch (Throwable failure) {
      outcome.thrown = failure;
    } finally {
      guard.switchTo(before);
    }
    return outcome.thrown == null;
  }
}
