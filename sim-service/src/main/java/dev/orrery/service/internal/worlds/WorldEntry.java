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
 * One world of this process, whether it is in memory or asleep in the store.
 *
 * <p>Every request goes through {@link #use}, which loads the world if need be and keeps it from
 * falling asleep until the reply is there. Falling asleep has two steps. The world is first saved,
 * and goes on running. It is let go only if the store has taken that and nobody has used it since.
 * So no request ever meets a world that is half asleep.
 */
public final class WorldEntry {
  /** How worlds get into memory. */
  interface Loader {
    /** Loads a world on another thread. The result is null if the store has it no more. */
    CompletableFuture<@Nullable WorldSetup> load(
        WorldRow row, @Nullable WorldSummary asleep, @Nullable WorldLog closed);

    /** Starts a world that has been loaded. */
    void start(WorldEntry entry, RunningWorld world);

    /** The store has the world no more. */
    void vanished(WorldEntry entry);
  }

  /** A stored world. Its summary is read only when asked for, so that many cost a start little. */
  private record Stored(WorldRow row, Supplier<Optional<WorldSummary>> summary) {}

  private final String name;
  private final Loader loader;
  private final RunningWorld.Surroundings around;

  // While the world is asleep, it has no running world. While it is loading, it may have either.
  private volatile @Nullable RunningWorld running;
  private volatile @Nullable Stored stored;
  private @Nullable CompletableFuture<RunningWorld> loading;
  private volatile @Nullable RuntimeException refusal;

  /** The log with which the world last ran here, or null. */
  private @Nullable WorldLog closedLog;

  private int users;
  private long uses;
  private volatile long usedNanos = System.nanoTime();

  /** The count of uses at which the world was found to hold what no snapshot can. */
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
   * The world as of its last tick or write. Before it has been loaded, some of that may be missing.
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

  /** False if its spec is known to have no players. This does not wake it. */
  public boolean mayHavePlayers() {
    RunningWorld world = running;
    return world != null
        ? world.simulation().players() != null
        : requireNonNull(stored).summary.get().map(WorldSummary::hasPlayers).orElse(true);
  }

  /** What the store should say of it. It must be a stored world. */
  WorldRow row() {
    RunningWorld world = running;
    return world == null ? requireNonNull(stored).row : requireNonNull(world.setup.log()).row();
  }

  /** Whether it is not in memory and cannot stay so, as it runs or has something to replay. */
  boolean needsLoading() {
    Stored asleep = stored;
    return running == null && refusal == null && requireNonNull(asleep).summary.get().isEmpty();
  }

  long usedNanos() {
    return usedNanos;
  }

  /** Starts it as a new world. It is announced as soon as it can be described. */
  synchronized void start(WorldSetup setup, Runnable announce) {
    RunningWorld world = new RunningWorld(setup, around);
    running = world;
    announce.run();
    loader.start(this, world);
  }

  /**
   * Has it be this stored world, unless it is in memory or on its way there. Tells whether it is
   * now.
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

  /** Does work with the world once it is in memory, and keeps it there until the work has ended. */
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

  /** Whether any request has come for it since it came to this process. */
  synchronized boolean wasUsed() {
    return uses > 0;
  }

  /** The world once it is in memory. This does not count as a use. */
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
   * Has another berth take the place of this running world. Requests wait for it meanwhile.
   *
   * @return null if that world is no longer the one that runs, or is being replaced already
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

  /** Takes an idle world out of memory. The result tells whether it has left. */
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
      // The next try waits as long as the first did.
      usedNanos = System.nanoTime();
    }
    if (failure != null || uses != usesBefore || !world.equals(running) || !isIdle()) {
      return false;
    }
    store(row());
    // The next loading opens a log of its own.
    closedLog = requireNonNull(world.setup.log());
    closedLog.close(replaced(name));
    running = null;
    return true;
  }

  /** Refuses all further use, and returns the world if it is in memory. The caller closes that. */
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
   * The refusal of a request that comes just as one world of its name takes the place of another.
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
