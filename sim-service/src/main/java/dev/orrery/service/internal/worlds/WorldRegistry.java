package dev.orrery.service.internal.worlds;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.memory.Heap;
import dev.orrery.service.internal.memory.MemoryAccount;
import dev.orrery.service.internal.store.Claim;
import dev.orrery.service.internal.store.Commit;
import dev.orrery.service.internal.store.DaemonThreads;
import dev.orrery.service.internal.store.StoreException;
import dev.orrery.service.internal.store.UnpausedLifecycle;
import dev.orrery.service.internal.store.WorldLog;
import dev.orrery.service.internal.store.WorldRow;
import dev.orrery.service.internal.store.WorldStore;
import dev.orrery.spec.internal.commands.Outcome;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The worlds of this process, by name. The registry creates, replaces and deletes worlds, owns the
 * threads that run and load them, and saves them at shutdown.
 *
 * <p>Lookups of existing worlds take no lock. Creations and deletions are serialised by the
 * registry's monitor, and each waits until the previous change to the same name is committed. Each
 * world is held in a {@link WorldEntry}, and the {@link SleepPolicy} decides which of them are in
 * memory.
 */
public final class WorldRegistry implements UnpausedLifecycle {
  private static final Logger log = LoggerFactory.getLogger(WorldRegistry.class);
  private static final int MAX_SHUTDOWN_SECONDS = 30;

  private final WorldArchive archive;
  private final WorldStore store;
  private final List<WorldListener.Factory> listeners;
  private final int maxWorlds;
  private final PoolScheduler scheduler;
  private final RunningWorld.Surroundings around;
  private final Loading loading = new Loading();
  private final NavigableMap<String, WorldEntry> worlds = new ConcurrentSkipListMap<>();
  private final SleepPolicy sleep;

  /**
   * The threads that load worlds. Each world is queued at most once. Start-up loads one world per
   * core, so the extra thread stays free for requests.
   */
  private final ExecutorService loaders =
      Executors.newFixedThreadPool(
          Runtime.getRuntime().availableProcessors() + 1, DaemonThreads.named("orrery-load-"));

  /**
   * The creations and deletions that are not yet committed, by world name. The next change to a
   * name waits for its entry.
   */
  private final Map<String, Commit> unsettled = new ConcurrentHashMap<>();

  private long seenInterruptions;
  private volatile boolean started;
  private volatile boolean stopped;

  /**
   * How many worlds there may be, and how they share the process.
   *
   * @param mailboxSize how many requests may wait for one world
   * @param sleepAfter how long a paused world stays in memory after its last use
   */
  public record Settings(int threads, int maxWorlds, int mailboxSize, Duration sleepAfter) {}

  /**
   * Registers all stored worlds as asleep, unless the store is shared with other nodes. No world is
   * loaded until the registry starts or a request uses it.
   */
  public WorldRegistry(
      WorldArchive archive,
      Heap heap,
      MemoryAccount memory,
      List<WorldListener.Factory> listeners,
      Settings settings) {
    this.archive = archive;
    this.store = archive.store();
    this.listeners = listeners;
    this.maxWorlds = settings.maxWorlds;
    this.scheduler = new PoolScheduler(settings.threads);
    this.around =
        new RunningWorld.Surroundings(scheduler, memory, settings.mailboxSize, archive.release());
    this.sleep = new SleepPolicy(worlds.values(), settings.sleepAfter);
    heap.onShortage(sleep::freeSome);
    adoptAll();
  }

  private void announce(WorldEntry entry) {
    listeners.forEach(listener -> listener.added(entry));
  }

  private void adoptAll() {
    if (!store.isShared()) {
      store.rows().forEach(this::adopt);
    }
  }

  /**
   * Registers a stored world as asleep, unless a world with its name is already registered or has
   * an uncommitted change.
   */
  public synchronized void adopt(WorldRow row) {
    if (!stopped && !unsettled.containsKey(row.name()) && !worlds.containsKey(row.name())) {
      WorldEntry entry = new WorldEntry(row.name(), loading, around);
      entry.sleepAs(row);
      announce(entry);
      worlds.put(row.name(), entry);
    }
  }

  /**
   * Reconciles the entry for a name with a database row that another process may have changed. A
   * loaded world finds out whether this process still owns it by attempting a commit.
   *
   * @param row the current row, or null if the store has no world of that name
   * @return false if reconciling is not finished, so that the caller must read the row and call
   *     again
   */
  public boolean follow(String name, @Nullable WorldRow row) {
    WorldEntry entry = worlds.get(name);
    if (entry == null) {
      if (row != null) {
        adopt(row);
      }
      return row == null || worlds.containsKey(name);
    }
    WorldRow known = entry.row();
    boolean same = row != null && row.id() == known.id();
    RunningWorld world = entry.running();
    if (world != null) {
      if (same && requireNonNull(row).owner() == known.owner()) {
        return true;
      }
      if (world.setup.fault() == null) {
        var unused = requireNonNull(world.setup.log()).flush();
        return false;
      }
    } else if (same) {
      return entry.sleepAs(requireNonNull(row));
    }
    var unused = letGo(entry, !same);
    return follow(name, row);
  }

  /** Saves a world and removes it from this registry, so that another process can take it over. */
  public CompletableFuture<?> release(WorldEntry entry) {
    return letGo(entry, false);
  }

  private CompletableFuture<?> letGo(WorldEntry entry, boolean deleted) {
    RuntimeException reason =
        deleted ? WorldEntry.gone(entry.name()) : StoreException.moved(entry.name());
    RunningWorld world = forget(entry, reason);
    return world == null
        ? CompletableFuture.completedFuture(null)
        : world.close(deleted ? "deleted" : "shutdown", reason);
  }

  /**
   * Removes an entry. Returns its world if that is in memory, and the caller must then close it.
   */
  private @Nullable RunningWorld forget(WorldEntry entry, RuntimeException reason) {
    worlds.remove(entry.name(), entry);
    listeners.forEach(listener -> listener.removed(entry));
    return entry.shut(reason);
  }

  /** The world of this name, or null. */
  public @Nullable WorldEntry find(String name) {
    return worlds.get(name);
  }

  /** The world of this name. */
  public WorldEntry get(String name) {
    WorldEntry entry = worlds.get(name);
    if (entry == null) {
      Commit deletion = unsettled.get(name);
      if (deletion != null && !deletion.isStored()) {
        // Wait for the commit: no client may be told that the world is gone while a crash could
        // bring it back.
        deletion.acknowledged().join();
      }
      if (stopped) {
        throw Problem.shuttingDown();
      }
      throw archive.notHere(name, worlds.keySet());
    }
    return entry;
  }

  /** Returns a live view of all worlds, sorted by name. */
  public Collection<WorldEntry> all() {
    return Collections.unmodifiableCollection(worlds.values());
  }

  /** Completes when every world is in memory or has a summary. */
  CompletableFuture<?> whenListable() {
    return worlds.values().stream().anyMatch(WorldEntry::needsLoading)
        ? sleep.loadSoon()
        : CompletableFuture.completedFuture(true);
  }

  /** Returns how many worlds are running a turn at this moment. */
  public int busyCount() {
    return scheduler.busyCount();
  }

  /** Builds a world and starts it. If that fails, the world that it would have replaced is kept. */
  CompletableFuture<Worlds.Created> add(
      String name, Supplier<WorldArchive.Newcomer> build, boolean replace, @Nullable Claim claim) {
    // Check once now to avoid building in vain, and again afterwards in case of a race.
    change(name, () -> checkRoom(name, replace));
    WorldArchive.Newcomer newcomer = build.get();
    Commit commit;
    try {
      commit =
          change(
              name,
              () -> {
                checkRoom(name, replace);
                return admit(name, newcomer, claim);
              });
    } catch (RuntimeException e) {
      newcomer.reject();
      throw e;
    }
    Worlds.Created created = newcomer.created();
    return commit.acknowledged().thenApply(stored -> created);
  }

  private Commit checkRoom(String name, boolean replace) {
    if (stopped) {
      throw Problem.shuttingDown();
    }
    archive.checkWritable();
    Worlds.checkRoom(name, replace, worlds.containsKey(name), worlds.size(), maxWorlds);
    return Commit.DONE;
  }

  private Commit admit(String name, WorldArchive.Newcomer newcomer, @Nullable Claim claim) {
    WorldEntry replaced = worlds.get(name);
    Function<@Nullable WorldLog, Commit> admission =
        stored -> {
          WorldSetup setup = newcomer.admit(stored, claim);
          Commit creation = setup.journal().commit();
          if (replaced != null) {
            deleted(replaced, creation);
          }
          created(newcomer.created().world(), creation);
          WorldEntry entry = new WorldEntry(name, loading, around);
          entry.start(setup, () -> announce(entry));
          worlds.put(name, entry);
          return creation;
        };
    return replaced == null
        ? admission.apply(null)
        : remove(
            replaced,
            stored ->
                stored == null
                    ? admission.apply(null)
                    : stored.supersede(WorldEntry.gone(name), () -> admission.apply(stored)));
  }

  void created(WorldInfo world, Commit commit) {
    listeners.forEach(listener -> listener.created(world, commit));
  }

  private Commit deleted(WorldEntry world, Commit commit) {
    listeners.forEach(listener -> listener.deleted(world.info(), commit));
    return commit;
  }

  /**
   * Deletes a world. This neither waits for a turn nor loads the world, so even a stuck or damaged
   * one can be deleted.
   */
  CompletableFuture<WorldInfo> delete(String name) {
    WorldInfo last = get(name).info();
    Commit commit =
        change(
            name,
            () -> {
              store.checkDeletable();
              WorldEntry entry = get(name);
              return remove(
                  entry,
                  stored ->
                      deleted(
                          entry,
                          stored == null ? Commit.DONE : stored.delete(WorldEntry.gone(name))));
            });
    return commit.acknowledged().thenApply(done -> last);
  }

  /**
   * Removes a world from the registry. The function commits the deletion, given the world's log,
   * which is null if worlds are not stored.
   */
  private Commit remove(WorldEntry entry, Function<@Nullable WorldLog, Commit> deletion) {
    String name = entry.name();
    // Until the deletion is committed a crash could undo it, so streams and requests are only told
    // to retry.
    RunningWorld world = entry.shut(WorldEntry.replaced(name));
    Commit commit = deletion.apply(world == null ? store.unowned(entry.row()) : world.setup.log());
    unsettled.put(name, commit);
    forget(entry, WorldEntry.replaced(name));
    if (world != null) {
      var unused =
          commit
              .acknowledged()
              .handle((stored, away) -> away == null)
              .thenCompose(
                  deleted ->
                      deleted
                          ? world.close("deleted", WorldEntry.gone(name))
                          : world.close("shutdown", StoreException.away()));
    }
    return commit;
  }

  /**
   * Creates, replaces or deletes a world under the registry's lock, after waiting for the previous
   * change to that name to be committed.
   */
  private Commit change(String name, Supplier<Commit> change) {
    while (true) {
      Commit last;
      synchronized (this) {
        last = unsettled.getOrDefault(name, Commit.DONE);
        if (last.ended().isDone()) {
          Commit commit = change.get();
          unsettled.put(name, commit);
          var unused = commit.ended().thenRun(() -> unsettled.remove(name, commit));
          return commit;
        }
      }
      last.acknowledged().join();
    }
  }

  /**
   * Makes a world whose replay differed from its journal writable again, and reports the
   * differences.
   */
  CompletableFuture<Outcome> salvage(String name, @Nullable Claim claim) {
    WorldEntry entry = get(name);
    return entry.use(
        world -> {
          WorldSetup.Fault fault = world.setup.fault();
          if (fault == null) {
            throw WorldException.conflict(
                "The world '%s' needs no salvage: it has all of its writes. If it has failed, resume it."
                    .formatted(name));
          } else if (!fault.replayed()) {
            throw fault.refusal();
          }
          archive.checkWritable();
          AtomicReference<Outcome> report = new AtomicReference<>();
          Supplier<@Nullable WorldSetup> replay =
              () -> {
                Recovery.Salvaged salvaged =
                    archive.salvage(requireNonNull(world.setup.log()), claim);
                report.set(salvaged.outcome());
                return salvaged.setup();
              };
          var reloaded = entry.reload(world, () -> CompletableFuture.supplyAsync(replay, loaders));
          if (reloaded == null) {
            throw WorldException.conflict(
                "The world '%s' is being salvaged already.".formatted(name));
          }
          return reloaded
              .thenCompose(RunningWorld::describeStored)
              .thenApply(stored -> requireNonNull(report.get()));
        });
  }

  private final class Loading implements WorldEntry.Loader {
    @Override
    public CompletableFuture<@Nullable WorldSetup> load(
        WorldRow row, @Nullable WorldSummary asleep, @Nullable WorldLog closed) {
      return CompletableFuture.supplyAsync(() -> archive.load(row, asleep, closed), loaders);
    }

    @Override
    public void start(WorldEntry entry, RunningWorld world) {
      world.start(listeners.stream().map(listener -> listener.listenTo(entry, world)).toList());
      WorldLog stored = world.setup.log();
      if (stored != null) {
        var unused = stored.whenDeposed().thenCompose(deleted -> letGo(entry, deleted));
      }
    }

    @Override
    public void vanished(WorldEntry entry) {
      var unused = letGo(entry, true);
    }
  }

  /**
   * Checks for lost commits after an interruption, which may have been a database failover. Each
   * loaded world forces a commit, which is refused if the server lacks earlier ones.
   */
  private void verifyIfInterrupted() {
    long interruptions = store.interruptions();
    if (interruptions != seenInterruptions) {
      for (WorldEntry entry : worlds.values()) {
        RunningWorld world = entry.running();
        if (world != null && world.setup.fault() == null && world.setup.log() != null) {
          var unused = world.setup.log().flush();
        }
      }
      adoptAll();
      seenInterruptions = interruptions;
    }
  }

  @Override
  public void start() {
    started = true;
    sleep.start(this::verifyIfInterrupted);
    sleep.checkOnce(archive::isDamaged);
  }

  @Override
  public boolean isRunning() {
    return started && !stopped;
  }

  /**
   * Stops all worlds, and waits for their current ticks and final snapshots. At the default
   * lifecycle phase, this runs before the web server waits for open requests, such as steps.
   */
  @Override
  public void stop() {
    List<WorldEntry> last;
    synchronized (this) {
      stopped = true;
      last = List.copyOf(worlds.values());
    }
    sleep.close();
    Map<String, CompletableFuture<?>> closing = new TreeMap<>();
    for (WorldEntry entry : last) {
      RunningWorld world = forget(entry, Problem.shuttingDown());
      if (world != null) {
        closing.put(entry.name(), world.close("shutdown", Problem.shuttingDown()));
      }
    }
    CompletableFuture.allOf(closing.values().toArray(CompletableFuture[]::new))
        .exceptionally(storeAway -> null)
        .completeOnTimeout(null, MAX_SHUTDOWN_SECONDS, TimeUnit.SECONDS)
        .join();
    closing.values().removeIf(closed -> closed.isDone() && !closed.isCompletedExceptionally());
    if (!closing.isEmpty()) {
      log.warn("These worlds have no last snapshot, and will be replayed: {}", closing.keySet());
    }
    scheduler.shutDown();
    loaders.shutdownNow();
  }
}
