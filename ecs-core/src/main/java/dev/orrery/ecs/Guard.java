package dev.orrery.ecs;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Tells whether a world is in use, by which thread, and what it may do just now. */
final class Guard {
  private final AtomicReference<@Nullable Thread> owner = new AtomicReference<>();
  private int depth;

  /** While this is not null, writes are refused with it as the reason. */
  @Nullable String noWrites;

  void checkThread() {
    Thread current = owner.get();
    if (current != null && !current.equals(Thread.currentThread())) {
      throw busy(current);
    }
  }

  void checkWritable() {
    checkThread();
    if (noWrites != null) {
      throw new IllegalStateException("Cannot write to the world now: " + noWrites);
    }
  }

  /** Refuses what may only be done between ticks, from outside any callback. */
  void checkIdle(String operation) {
    checkWritable();
    if (depth > 0) {
      throw new IllegalStateException(
          "Cannot %s inside a system, observer, query or atomic write. Do it between ticks."
              .formatted(operation));
    }
  }

  /** Claims the world for this thread while user code runs. */
  void enter() {
    Thread current = Thread.currentThread();
    if (!current.equals(owner.get())) {
      Thread other = owner.compareAndExchange(null, current);
      if (other != null) {
        throw busy(other);
      }
    }
    depth++;
  }

  void leave() {
    if (--depth == 0) {
      owner.set(null);
    }
  }

  private static IllegalStateException busy(Thread owner) {
    return new IllegalStateException(
        "Cannot use the world from thread '%s': thread '%s' is using it. Use one thread at a time."
            .formatted(Thread.currentThread().getName(), owner.getName()));
  }
}
