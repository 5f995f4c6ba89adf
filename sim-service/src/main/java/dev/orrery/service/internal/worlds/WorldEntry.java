package dev.orrery.service.internal.worlds;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.store.WorldLog;
import dev.orrery.service.internal.store.WorldRow;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/**
 * The registry's handle for one world of this process, whether the world is in memory or asleep in
 * the store. It is thread-safe.
 *
 * <p>Every request goes through {@link #use}, which loads the world if necessary and pins it in
 * memory until the reply is ready. Unloading has two steps. First the world is saved, while it
 * still serves requests. It is then released only if the save was committed and no request has used
 * the world since. A request therefore never sees a half-unloaded world.
 */
public final class WorldEntry {
  /** The callbacks by which an entry loads and starts its world. */
  interface Loader {
    /** Loads a world on another thread. The result is null if the store no longer has it. */
    CompletableFuture<@Nullable WorldSetup> load(
        WorldRow row, @Nullable WorldSummary asleep, @Nullable WorldLog closed);

    /** Starts a world that has been loaded. */
    void start(WorldEntry entry, RunningWorld world);

    /** Reports that the store no longer has the world. */
    void vanished(WorldEntry entry);
  }

  /**
   * The database row of a sleeping world. Its summary is parsed lazily, so that start-up stays fast
   * with many worlds.
   */
  private record Stored(WorldRow row, Supplier<Optional<WorldSummary>> summary) {}

  private final String name;
  private final Loader loader;
  private final RunningWorld.Surroundings around;

  // The running world is null while the world is asleep. During a load it is null too, unless the
  // load replaces a running world.
  private volatile @Nullable RunningWorld running;
  private volatile @Nullable Stored stored;
  private @Nullable CompletableFuture<RunningWorld> loading;
  private volatile @Nullable RuntimeException refusal;

  /** The log with which the world last ran here, or null. */
  private @Nullable WorldLog closedLog;

  private int users;
  private long uses;
  private volatile long usedNanos = System.nanoTime();

  /**
   * The value of {@link #uses} when a save failed because the world holds something that no
   * snapshot can. Saving is not retried until the world has been used again.
   */
  private long unsaveableAt = -1;

  WorldEntry(String name, Loader loader, RunningWorld.Surroundings around) {
    this.name = name;
    this.loader = loader;
    this.around = around;
  }

  /** The world's name. */
  public String name() {
    return name;
  }

  /** The world if it is in memory; otherwise null. */
  public @Nullable RunningWorld running() {
    return running;
  }

  /**
   * Returns the world's status as of its last tick or write. Some fields are placeholders if the
   * world is not loaded and has no valid summary.
   */
  public WorldInfo info() {
    RunningWorld world = running;
    if (world != null) {
      return world.info();
    }
    Stored asleep = requireNonNull(stored);
    return asleep
        .summary
        .get()
        .map(WorldSummary::info)
        .orElseGet(() -> WorldSummary.guess(asleep.row));
  }

  /**
   * Returns false if the world's spec is known to have no players. This does not load the world.
   */
  public boolean mayHavePlayers() {
    RunningWorld world = running;
    return world != null
        ? world.simulation().players() != null
        : requireNonNull(stored).summary.get().map(WorldSummary::hasPlayers).orElse(true);
  }

  /** Returns the row that the store should have for this world. The world must be a stored one. */
  WorldRow row() {
    RunningWorld world = running;
    return world == null ? requireNonNull(stored).row : requireNonNull(world.setup.log()).row();
  }

  /**
   * Whether the world is not in memory but has to be loaded, because it should be ticking or has no
   * valid summary.
   */
  boolean needsLoading() {
    Stored asleep = stored;
    return running == null && refusal == null && requireNonNull(asleep).summary.get().isEmpty();
  }

  long usedNanos() {
    return usedNanos;
  }

  /**
   * Starts a new world. The announcement runs as soon as {@link #info} works, and before the first
   * turn.
   */
  synchronized void start(WorldSetup setup, Runnable announce) {
    RunningWorld world = new RunningWorld(setup, around);
    running = world;
    announce.run();
    loader.start(this, world);
  }

  /**
   * Makes this entry a sleeping world with the given row. Returns false, and changes nothing, if
   * the world is loaded or loading.
   */
  synchronized boolean sleepAs(WorldRow row) {
    if (running != null || loading != null) {
      return false;
    }
    store(row);
    return true;
  }

  private void store(WorldRow row) {
    stored =
        new Stored(
            row,
            SingletonSupplier.of(
                () -> Optional.ofNullable(WorldSummary.read(row, around.release()))));
  }

  /**
   * Loads the world if necessary, runs work on it, and keeps it in memory until the work has
   * completed.
   */
  public <T> CompletableFuture<T> use(Function<RunningWorld, CompletableFuture<T>> work) {
    CompletableFuture<RunningWorld> awake;
    synchronized (this) {
      if (loading != null && users >= around.mailboxSize()) {
        throw Mailbox.full(name, around.mailboxSize());
      }
      awake = wake();
      users++;
      uses++;
    }
    return awake.thenCompose(work).whenComplete((result, failure) -> leave());
  }

  private synchronized void leave() {
    users--;
    usedNanos = System.nanoTime();
  }

  /** Whether any request has used the world since this entry was created. */
  synchronized boolean wasUsed() {
    return uses > 0;
  }

  /** Loads the world if necessary, and completes with it. This does not count as a use. */
  synchronized CompletableFuture<RunningWorld> wake() {
    RuntimeException reason = refusal;
    if (reason != null) {
      return CompletableFuture.failedFuture(reason);
    } else if (loading != null) {
      return loading;
    } else if (running != null) {
      return CompletableFuture.completedFuture(running);
    }
    Stored asleep = requireNonNull(stored);
    return load(loader.load(asleep.row, asleep.summary.get().orElse(null), closedLog));
  }

  /**
   * Replaces a running world with one started from a new setup. Requests wait for the replacement.
   *
   * @return null if the given world is no longer the running one, or is already being replaced
   */
  synchronized @Nullable CompletableFuture<RunningWorld> reload(
      RunningWorld world, Supplier<CompletableFuture<@Nullable WorldSetup>> setup) {
    return world.equals(running) && loading == null && refusal == null ? load(setup.get()) : null;
  }

  private CompletableFuture<RunningWorld> load(CompletableFuture<@Nullable WorldSetup> setup) {
    CompletableFuture<RunningWorld> loaded = new CompletableFuture<>();
    loading = loaded;
    var unused =
        setup
            .handle(this::takeUp)
            .whenComplete(
                (world, failure) -> {
                  if (failure != null) {
                    loaded.completeExceptionally(failure);
                  } else if (world == null) {
                    loader.vanished(this);
                    loaded.completeExceptionally(gone(name));
                  } else {
                    loaded.complete(world);
                  }
                });
    return loaded;
  }

  private synchronized @Nullable RunningWorld takeUp(
      @Nullable WorldSetup setup, @Nullable Throwable failure) {
    loading = null;
    RuntimeException reason = refusal;
    if (reason != null) {
      if (setup != null) {
        requireNonNull(setup.log()).close(reason);
      }
      throw reason;
    } else if (failure != null) {
      throw failure instanceof CompletionException e ? e : new CompletionException(failure);
    } else if (setup == null) {
      return null;
    }
    if (running != null) {
      var unused = running.close("shutdown", replaced(name));
    }
    RunningWorld world = new RunningWorld(setup, around);
    loader.start(this, world);
    running = world;
    return world;
  }

  /** Whether {@link #sleep} would begin now. */
  synchronized boolean isIdle() {
    return running != null
        && loading == null
        && refusal == null
        && users == 0
        && uses != unsaveableAt
        && running.isAtRest();
  }

  /** Saves and unloads the world if it is idle. Completes with whether it was unloaded. */
  synchronized CompletableFuture<Boolean> sleep() {
    if (!isIdle()) {
      return CompletableFuture.completedFuture(false);
    }
    RunningWorld world = requireNonNull(running);
    long usesBefore = uses;
    return world
        .saveAll()
        .handle((saved, failure) -> letGo(world, usesBefore, failure))
        .thenCompose(
            left ->
                left
                    ? world.close("shutdown", replaced(name)).handle((closed, failure) -> true)
                    : CompletableFuture.completedFuture(false));
  }

  private synchronized boolean letGo(
      RunningWorld world, long usesBefore, @Nullable Throwable failure) {
    if (failure instanceof WorldException || failure instanceof IllegalStateException) {
      unsaveableAt = usesBefore;
    }
    if (failure != null) {
      // Restart the idle timer, so that the next attempt waits as long as the first did.
      usedNanos = System.nanoTime();
    }
    if (failure != null || uses != usesBefore || !world.equals(running) || !isIdle()) {
      return false;
    }
    store(row());
    // The next load opens a new log.
    closedLog = requireNonNull(world.setup.log());
    closedLog.close(replaced(name));
    running = null;
    return true;
  }

  /**
   * Rejects all further use. Returns the world if it is in memory, and the caller must then close
   * it.
   */
  @Nullable RunningWorld shut(RuntimeException reason) {
    CompletableFuture<RunningWorld> awaited;
    RunningWorld world;
    synchronized (this) {
      refusal = reason;
      awaited = loading;
      world = running;
    }
    if (awaited != null) {
      awaited.completeExceptionally(reason);
    }
    return world;
  }

  /**
   * Creates the exception for a request that arrives while its world is being replaced or deleted.
   */
  static Problem replaced(String name) {
    return new Problem(
        Problem.Kind.UNAVAILABLE,
        "The world '" + name + "' is being replaced or deleted. Try again shortly.");
  }

  static Problem gone(String name) {
    return new Problem(
        Problem.Kind.NOT_FOUND, "The world '" + name + "' was deleted or replaced meanwhile.");
  }
}
