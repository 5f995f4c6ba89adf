package dev.orrery.ecs;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The structural changes that wait until no system is running and no query is open. */
final class Commands {
  private static final int MAX_WAITING = 1 << 25;
  private static final long WAITING = 1;
  private static final long DOOMED = 2;

  private final Guard guard;
  private final Storage storage;
  private final IdMap entities = new IdMap();
  private final List<Runnable> cleanUps = new ArrayList<>();
  private List<Runnable> queue = new ArrayList<>();
  private boolean inSystem;
  private int openQueries;
  private int applying;

  /** Entities that have an id and no row yet. They count towards the limit. */
  long unborn;

  long skipped;
  @Nullable String lastSkip;

  Commands(Guard guard, Storage storage) {
    this.guard = guard;
    this.storage = storage;
  }

  boolean isDeferring() {
    return inSystem || openQueries > 0;
  }

  /** Whether commands may be waiting, or taken and not all applied yet. */
  boolean isBusy() {
    return isDeferring() || applying > 0;
  }

  boolean hasOpenQuery() {
    return openQueries > 0;
  }

  boolean hasPending(long id) {
    return areVisible() && entities.get(id) != 0;
  }

  private boolean areVisible() {
    if (entities.size() == 0) {
      return false;
    }
    Lane lane = guard.lane();
    return lane == null || lane.seesCommands();
  }

  /** Whether the entity is alive or about to be, and no despawn of it waits. */
  boolean willLive(long id) {
    return !isDoomed(id) && (storage.contains(id) || hasPending(id));
  }

  /** Queues a command. Later writes to this entity, unless it is dead, queue behind it. */
  void add(long id, Runnable command) {
    if (queue.size() == MAX_WAITING) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          MAX_WAITING + " commands are waiting. Spread the work over several systems or ticks.");
    }
    queue.add(command);
    if (storage.contains(id) && entities.get(id) == 0) {
      entities.put(id, WAITING);
    }
  }

  boolean isDoomed(long id) {
    return areVisible() && entities.get(id) == DOOMED;
  }

  /** Queues the spawn of entities whose ids are taken. */
  void addSpawn(long first, int count, Runnable command) {
    add(first, command);
    unborn += count;
    for (int i = 0; i < count; i++) {
      entities.put(first + i, WAITING);
    }
  }

  /** Queues a despawn; false if the entity is dead, or its despawn already waits. */
  boolean addDespawn(long id, Runnable command) {
    if (!willLive(id)) {
      return false;
    }
    add(id, command);
    entities.put(id, DOOMED);
    return true;
  }

  /** Runs when the waiting commands are about to be applied or dropped. */
  void whenTaken(Runnable cleanUp) {
    cleanUps.add(cleanUp);
  }

  /** Queries in a lane are not counted: a system or an outer query keeps commands waiting. */
  void openQuery() {
    if (guard.lane() == null) {
      guard.enter();
      openQueries++;
    }
  }

  void closeQuery(boolean completed) {
    if (guard.lane() != null) {
      return;
    }
    try {
      if (--openQueries == 0 && !inSystem) {
        finish(completed);
      }
    } finally {
      guard.leave();
    }
  }

  void runSystem(Runnable system) {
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
  <T extends @Nullable Object> T immediately(Supplier<T> work) {
    boolean wasInSystem = inSystem;
    inSystem = false;
    try {
      finish(true);
      return work.get();
    } finally {
      inSystem = wasInSystem;
    }
  }

  private void finish(boolean apply) {
    if (queue.isEmpty()) {
      return;
    }
    // A command may open a query of its own, which then needs an empty queue.
    List<Runnable> taken = queue;
    queue = new ArrayList<>();
    entities.clear();
    unborn = 0;
    cleanUps.forEach(Runnable::run);
    cleanUps.clear();
    if (apply) {
      applying++;
      try {
        taken.forEach(this::runOrSkip);
      } finally {
        applying--;
      }
    }
  }

  /** Any other exception is a fault in the caller's code, and drops the commands after it. */
  private void runOrSkip(Runnable command) {
    try {
      command.run();
    } catch (WorldException refusal) {
      String earlier = lastSkip;
      skipped++;
      lastSkip = refusal.getMessage();
      storage.undo.push(
          () -> {
            skipped--;
            lastSkip = earlier;
          });
    }
  }
}
