package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides when commands wait, and applies them once no system is running and no query is open. */
public final class CommandApplier {
  /** How many commands were refused when they applied. */
  public long skipped;

  public @Nullable String lastSkip;

  final CommandBuffer buffer = new CommandBuffer();
  final PendingCommands pending;
  final TableWriter tableWriter;
  final Despawner despawner;

  private final ThreadGuard guard;
  private final Storage storage;

  private List<Runnable> followUps = new ArrayList<>();
  private boolean inSystem;
  private int openQueries;
  private int applying;

  public CommandApplier(
      ThreadGuard guard,
      Storage storage,
      PendingCommands pending,
      TableWriter tableWriter,
      Despawner despawner) {
    this.guard = guard;
    this.storage = storage;
    this.pending = pending;
    this.tableWriter = tableWriter;
    this.despawner = despawner;
  }

  boolean isDeferring() {
    return inSystem || openQueries > 0;
  }

  /** Whether commands may be waiting, or taken and not all applied yet. */
  public boolean isBusy() {
    return isDeferring() || applying > 0;
  }

  public boolean hasOpenQuery() {
    return openQueries > 0;
  }

  /** Does work as an open query. If it throws, the commands that it was to apply are dropped. */
  public <T extends @Nullable Object> T inQuery(Supplier<T> work) {
    if (guard.scope() != null) {
      // A system or an outer query keeps the commands waiting.
      return work.get();
    }
    boolean completed = false;
    guard.enter();
    openQueries++;
    try {
      T result = work.get();
      completed = true;
      return result;
    } finally {
      closeQuery(completed);
    }
  }

  private void closeQuery(boolean completed) {
    try {
      if (--openQueries == 0 && !inSystem) {
        finish(completed);
      }
    } finally {
      guard.leave();
    }
  }

  /** Runs a system, and then applies its commands, or drops them if it has thrown. */
  public void inSystem(Runnable system) {
    boolean completed = false;
    inSystem = true;
    try {
      system.run();
      completed = true;
    } finally {
      inSystem = false;
      finish(completed);
    }
  }

  /** Applies what waits, then does work whose changes take effect at once, even in a system. */
  public <T extends @Nullable Object> T immediately(Supplier<T> work) {
    guard.checkWritable("write at once");
    if (hasOpenQuery()) {
      throw new IllegalStateException(
          "Cannot write at once while a query is open. Use world.defer instead.");
    }
    boolean wasInSystem = inSystem;
    inSystem = false;
    try {
      finish(true);
      return work.get();
    } finally {
      inSystem = wasInSystem;
    }
  }

  /** Runs a step once the commands that wait now have been applied or dropped. Some must wait. */
  public void afterwards(Runnable step) {
    followUps.add(step);
  }

  private void finish(boolean apply) {
    if (!buffer.hasOpenRuns()) {
      return;
    }
    int first = buffer.take();
    int end = buffer.runCount();
    List<Runnable> steps = followUps.isEmpty() ? List.of() : followUps;
    followUps = followUps.isEmpty() ? followUps : new ArrayList<>();
    pending.clear();
    applying++;
    try {
      if (apply) {
        applyRuns(first, end);
      }
    } finally {
      applying--;
      buffer.release(first);
      steps.forEach(Runnable::run);
    }
  }

  /** A refusal skips one command. Any other exception is a fault, and drops those after it. */
  private void applyRuns(int firstRun, int endRun) {
    int last = buffer.end(endRun - 1);
    int prefetched = 0;
    for (int run = firstRun; run < endRun; run++) {
      int end = buffer.end(run);
      int row = buffer.firstRow(run);
      for (int next = buffer.start(run); next < end; ) {
        if (next >= prefetched) {
          prefetched = Math.min(last, next + Storage.BATCH);
          storage.locations.prefetch(buffer.ids, next, prefetched);
        }
        int to = Math.min(end, prefetched);
        row +=
            buffer.kind(run) == CommandBuffer.TURNOVER
                ? applyTurnover(run, next, to, row)
                : applyWrites(run, next, to, row);
        next = to;
      }
    }
  }

  /** Applies despawns and spawns, and returns how many spawns there were. */
  private int applyTurnover(int run, int from, int to, int firstRow) {
    int row = firstRow;
    for (int next = from; next < to; ) {
      long[] ids = buffer.ids;
      int end = despawner.endOfRun(ids, next, to);
      if (end == next) {
        despawnOrSkip(ids[next++]);
        continue;
      }
      // The spawns come first. The despawns then put their rows where they would have come to lie.
      int spawns = 0;
      long lastSpawned = 0;
      for (int i = next; i < end; i++) {
        spawns += ids[i] < 0 ? 1 : 0;
        lastSpawned = ids[i] < 0 ? -ids[i] : lastSpawned;
      }
      if (spawns > 0) {
        tableWriter.spawnRun(lastSpawned - spawns + 1, spawns, buffer.bundle(run), row);
      }
      if (spawns < end - next) {
        storage.deleteRun(ids, next, end, spawns);
      }
      row += spawns;
      next = end;
    }
    return row - firstRow;
  }

  private void despawnOrSkip(long id) {
    try {
      despawner.despawn(id);
    } catch (WorldException refusal) {
      countSkip(refusal);
    }
  }

  /** Applies commands that each have a row or a call, and returns how many there were. */
  private int applyWrites(int run, int from, int to, int firstRow) {
    for (int next = from; next < to; ) {
      try {
        next += applySome(run, next, to, firstRow + next - from);
      } catch (WorldException refusal) {
        countSkip(refusal);
        next++;
      }
    }
    return to - from;
  }

  /** Applies as many commands as go together, and returns how many. Only one alone can fail. */
  private int applySome(int run, int from, int to, int row) {
    int kind = buffer.kind(run);
    if (kind == CommandBuffer.CALL) {
      buffer.call(row).run();
      return 1;
    }
    Bundle bundle = buffer.bundle(run);
    long id = buffer.ids[from];
    if (kind == CommandBuffer.WRITE) {
      return tableWriter.writeRun(buffer.ids, from, to, bundle, row);
    } else if (kind == CommandBuffer.GUARDED_SPAWN) {
      tableWriter.spawn(id, null, bundle, row);
    } else if (storage.column(id, bundle.parts[0].definition()) != null) {
      tableWriter.write(id, bundle, row);
    }
    return 1;
  }

  private void countSkip(WorldException refusal) {
    String earlier = lastSkip;
    skipped++;
    lastSkip = refusal.getMessage();
    storage.undo.push(
        () -> {
          skipped--;
          lastSkip = earlier;
        });
  }

  /** Is called at each flush, and gives back room that commands no longer need. */
  public void trim() {
    buffer.trim(storage.locations.size());
  }
}
