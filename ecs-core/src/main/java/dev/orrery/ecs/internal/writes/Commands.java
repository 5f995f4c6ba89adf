package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides when commands wait, and applies them once no system is running and no query is open. */
public final class Commands {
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

  public Commands(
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
      for (int run = first; apply && run < end; run++) {
        applyRun(run);
      }
    } finally {
      applying--;
      buffer.release(first);
      steps.forEach(Runnable::run);
    }
  }

  /** A refusal skips one command. Any other exception is a fault, and drops those after it. */
  private void applyRun(int run) {
    int start = buffer.start(run);
    int end = buffer.end(run);
    int firstRow = buffer.firstRow(run);
    for (int next = start; next < end; ) {
      try {
        next += applySome(run, next, end, firstRow + next - start);
      } catch (WorldException refusal) {
        countSkip(refusal);
        next++;
      }
    }
  }

  /** Applies as many commands as go together, and returns how many. Only one alone can fail. */
  private int applySome(int run, int from, int to, int row) {
    int kind = buffer.kind(run);
    if (kind == CommandBuffer.DESPAWN) {
      return despawner.despawnRun(buffer.ids, from, to);
    } else if (kind == CommandBuffer.CALL) {
      buffer.call(row).run();
      return 1;
    }
    Bundle bundle = buffer.bundle(run);
    long id = buffer.ids[from];
    if (kind == CommandBuffer.WRITE) {
      return tableWriter.writeRun(buffer.ids, from, to, bundle, row);
    } else if (kind == CommandBuffer.SPAWN && !bundle.guarded) {
      tableWriter.spawnRun(id, to - from, bundle, row);
      return to - from;
    } else if (kind == CommandBuffer.SPAWN) {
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
    if (buffer.trim(storage.locations.size())) {
      pending.trim();
    }
  }
}
