package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs work that is kept whole or not at all. */
public final class Transactions {
  private final ThreadGuard guard;
  private final Storage storage;

  /** The first id of the caller's atomic write, in which a spawn may take several steps. */
  private long firstSpawning = Long.MAX_VALUE;

  public Transactions(ThreadGuard guard, Storage storage) {
    this.guard = guard;
    this.storage = storage;
  }

  /** An atomic write of the caller's. All that it spawns counts as being spawned until it ends. */
  public <T extends @Nullable Object> T atomically(Supplier<T> work) {
    long outer = firstSpawning;
    firstSpawning = Math.min(outer, storage.nextId());
    try {
      return attempt(true, work);
    } finally {
      firstSpawning = outer;
    }
  }

  boolean isBeingSpawned(long id) {
    return id >= firstSpawning;
  }

  /** Does the work, and undoes it if it throws. */
  public void allOrNothing(Runnable work) {
    this.<@Nullable Void>attempt(
        true,
        () -> {
          work.run();
          return null;
        });
  }

  /** Does work that only reads, and undoes the first uses of classes in it. */
  public <T extends @Nullable Object> T reading(Supplier<T> work) {
    guard.checkAlone("begin a read");
    return attempt(false, () -> guard.leavingNoTrace(work));
  }

  private <T extends @Nullable Object> T attempt(boolean keep, Supplier<T> work) {
    guard.enter();
    try {
      return storage.undo.attempt(storage.nextId(), keep, work);
    } finally {
      guard.leave();
    }
  }
}
