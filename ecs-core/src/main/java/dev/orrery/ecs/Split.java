package dev.orrery.ecs;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One piece of work in numbered parts, with the outcome of running them in order.
 *
 * <p>It begins on the calling thread, and shares out the rest once the clock shows that to be worth
 * it. A shared part backs up the rows that it may write. Afterwards the parts up to the first that
 * failed are announced to the watchers and have their postponed writes made, in order. The parts
 * after it are taken back.
 */
abstract class Split {
  private static final int LEAST_PART = 64;
  private static final int PARTS_WANTED = 64;

  /** A shorter sample says little about the rest. */
  private static final long SAMPLE_NANOS = 20_000;

  /** Rows that are written faster than this take as long to back up as a helper would save. */
  private static final long LEAST_NANOS_PER_ROW = 3;

  /** What became of one shared part. */
  private static final class Outcome {
    @Nullable Lane lane;
    List<Backup> backups = List.of();
    @Nullable Throwable thrown;
  }

  final Engine engine;
  final Set<String> written;

  /** The most items in a part. It depends on their number alone. */
  final int length;

  Split(Engine engine, Set<String> written, int items) {
    this.engine = engine;
    this.written = written;
    this.length = Math.max(LEAST_PART, Math.min(Chunk.ROWS, items / PARTS_WANTED));
  }

  abstract void runPart(int thread, int part);

  /** All columns that any part may write. */
  List<Column> writtenColumns() {
    return List.of();
  }

  List<Backup> backUp(int part) {
    return List.of();
  }

  final int partsOf(int items) {
    return items == 0 ? 0 : (items - 1) / length + 1;
  }

  /** Runs the parts. A query must be open, so that no row moves before all writes are made. */
  final void run(int parts) {
    Lane outer = engine.guard.lane();
    Lane first = Lane.ofSplit(engine.guard, outer, written);
    Throwable thrown = null;
    int done = 0;
    engine.guard.switchTo(first);
    try {
      done = runAlone(parts, parts > 1 && mayShare(outer));
    } catch (Throwable failure) { // Kotlin throws checked exceptions unannounced.
      thrown = failure;
    } finally {
      engine.guard.switchTo(outer);
    }
    List<Outcome> kept = thrown == null && done < parts ? share(outer, done, parts) : List.of();
    first.replay();
    for (Outcome outcome : kept) {
      if (outcome.lane != null) {
        outcome.lane.replay();
      }
      thrown = outcome.thrown;
    }
    if (thrown != null) {
      throw rethrow(thrown);
    }
  }

  /** An undo log and an open chunk both follow writes one by one. */
  private boolean mayShare(@Nullable Lane outer) {
    return engine.crew.threads > 1
        && (outer == null || !outer.isSplit())
        && !engine.storage.undo.isActive()
        && engine.chunk == null;
  }

  /** Runs parts until the rest is worth sharing, and returns how many it ran. */
  private int runAlone(int parts, boolean mayShare) {
    if (mayShare && engine.crew.eager) {
      runPart(0, 0);
      return 1;
    }
    long start = mayShare ? System.nanoTime() : 0;
    for (int done = 1; done <= parts; done++) {
      runPart(0, done - 1);
      if (mayShare && Integer.bitCount(done) == 1 && parts - done > 1) {
        long nanos = System.nanoTime() - start;
        if (nanos >= SAMPLE_NANOS
            && nanos / done * (parts - done) >= Crew.WORTHWHILE_NANOS
            && (written.isEmpty() || nanos / done >= LEAST_NANOS_PER_ROW * length)) {
          return done;
        }
      }
    }
    return parts;
  }

  /** Runs these parts on all threads, and returns the outcomes that stand. */
  private List<Outcome> share(@Nullable Lane outer, int first, int end) {
    List<Outcome> outcomes = new ArrayList<>(end - first);
    for (int part = first; part < end; part++) {
      outcomes.add(new Outcome());
    }
    Blackout blackout = new Blackout(writtenColumns());
    try {
      engine.crew.share(
          first, end, (thread, part) -> runShared(outer, thread, part, outcomes.get(part - first)));
    } finally {
      blackout.end();
    }
    int standing = 0;
    for (boolean failed = false; !failed && standing < outcomes.size(); standing++) {
      Backup.announce(outcomes.get(standing).backups);
      failed = outcomes.get(standing).thrown != null;
    }
    for (Outcome overtaken : outcomes.subList(standing, outcomes.size())) {
      overtaken.backups.forEach(Backup::restore);
    }
    return outcomes.subList(0, standing);
  }

  private boolean runShared(@Nullable Lane outer, int thread, int part, Outcome outcome) {
    Lane before = null;
    try {
      outcome.lane = Lane.ofSplit(engine.guard, outer, written);
      before = engine.guard.switchTo(outcome.lane);
      outcome.backups = backUp(part);
      runPart(thread, part);
    } catch (Throwable failure) {
      outcome.thrown = failure;
    } finally {
      engine.guard.switchTo(before);
    }
    return outcome.thrown == null;
  }

  /** Throws what a callback threw, checked or not. */
  @SuppressWarnings("unchecked")
  static <T extends Throwable> RuntimeException rethrow(Throwable thrown) throws T {
    throw (T) thrown;
  }

  /** Splits the numbers from 0 to before {@code count}, and returns the result of each range. */
  static <T extends @Nullable Object> List<T> ranges(
      Engine engine, int count, Callbacks.Range<T> work) {
    List<@Nullable T> results = new ArrayList<>();
    Split split =
        new Split(engine, Set.of(), count) {
          @Override
          void runPart(int thread, int part) {
            int from = part * length;
            results.set(part, work.run(thread, from, from + Math.min(length, count - from)));
          }
        };
    int parts = split.partsOf(count);
    results.addAll(Collections.nCopies(parts, null));
    boolean completed = false;
    engine.commands.openQuery();
    try {
      split.run(parts);
      completed = true;
    } finally {
      engine.commands.closeQuery(completed);
    }
    return filled(results);
  }

  @SuppressWarnings("NullAway") // Every part has stored its result.
  private static <T extends @Nullable Object> List<T> filled(List<@Nullable T> results) {
    return Collections.unmodifiableList(results);
  }
}
