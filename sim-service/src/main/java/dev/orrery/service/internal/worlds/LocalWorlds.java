package dev.orrery.service.internal.worlds;

import static java.util.Objects.requireNonNull;

import dev.orrery.service.internal.commands.Command;
import dev.orrery.service.internal.commands.EntityRead;
import dev.orrery.service.internal.commands.Outcome;
import dev.orrery.service.internal.commands.Read;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.store.Claim;
import dev.orrery.service.internal.store.Commit;
import dev.orrery.service.internal.store.Daemons;
import dev.orrery.service.internal.store.Tenure;
import dev.orrery.service.internal.store.WorldLog;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/** The worlds of this process. */
public final class LocalWorlds implements Worlds, SmartLifecycle {
  private static final Logger log = LoggerFactory.getLogger(LocalWorlds.class);
  private static final int MAX_WAITING_COPIES = 64;
  private static final int MAX_SHUTDOWN_SECONDS = 30;

  private final Archive archive;
  private final List<WorldListener.Factory> listeners;
  private final Settings settings;
  private final PoolScheduler scheduler;
  private final ExecutorService copier;
  private final NavigableMap<String, RunningWorld> worlds = new ConcurrentSkipListMap<>();

  /**
   * The creations and deletions that are not yet stored. The next one of a name waits for these.
   */
  private final Map<String, Commit> unsettled = new ConcurrentHashMap<>();

  private volatile boolean stopped;

  /**
   * How many there may be.
   *
   * @param mailboxSize how many requests may wait for one world
   */
  public record Settings(int threads, int maxWorlds, int mailboxSize) {}

  /** Starts with no worlds. */
  public LocalWorlds(Archive archive, List<WorldListener.Factory> listeners, Settings settings) {
    this.archive = archive;
    this.listeners = listeners;
    this.settings = settings;
    this.scheduler = new PoolScheduler(settings.threads());
    int cores = Runtime.getRuntime().availableProcessors();
    this.copier =
        new ThreadPoolExecutor(
            cores,
            cores,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING_COPIES),
            Daemons.named("orrery-copy-"),
            (task, pool) -> {
              throw new Problem(
                  Problem.Kind.BUSY,
                  "Too many forks and snapshots are under way. Try again shortly.");
            });
  }

  /** Loads every stored world, on all cores. None ticks before all are there. */
  public void loadAll() {
    archive.names().parallelStream()
        .map(archive::load)
        .filter(Objects::nonNull)
        .toList()
        .forEach(this::run);
  }

  /** What the store should say of the world of this name; null if it does not run here. */
  public @Nullable Tenure tenure(String name) {
    RunningWorld world = worlds.get(name);
    WorldLog stored = world == null ? null : world.berth.log();
    return stored == null ? null : stored.tenure();
  }

  /**
   * Takes over a stored world that does not run here, unless it is being deleted. Calls of this and
   * {@link #release} for one name must not overlap.
   */
  public void load(String name) {
    Berth berth = stopped || unsettled.containsKey(name) ? null : archive.load(name);
    if (berth != null) {
      run(berth);
    }
  }

  /**
   * Stops running a world here. If it is still this process's, it is saved for the next.
   *
   * @param deleted whether another process has deleted or replaced it
   */
  public CompletableFuture<?> release(String name, boolean deleted) {
    RunningWorld world = worlds.remove(name);
    if (world == null) {
      return CompletableFuture.completedFuture(null);
    }
    if (deleted) {
      requireNonNull(world.berth.log()).close(gone(name));
    }
    return deleted
        ? world.close("deleted", gone(name))
        : world.close("shutdown", Problem.moving(name));
  }

  /** The world of this name. */
  public RunningWorld get(String name) {
    RunningWorld world = worlds.get(name);
    if (world == null) {
      Commit deletion = unsettled.get(name);
      if (deletion != null && !deletion.isStored()) {
        // Nobody may hear that it is gone while a crash could bring it back.
        deletion.acknowledged().join();
      }
      if (stopped) {
        throw Problem.shuttingDown();
      }
      throw archive.notHere(name, worlds.keySet());
    }
    return world;
  }

  /** All worlds by name. */
  public Collection<RunningWorld> all() {
    return Collections.unmodifiableCollection(worlds.values());
  }

  /** How many worlds are in their turn at this moment. */
  public int busyCount() {
    return scheduler.busyCount();
  }

  @Override
  public CompletableFuture<Created> create(
      WorldDefinition definition, boolean replace, @Nullable Claim claim) {
    return add(definition.name(), () -> archive.build(definition), replace, claim);
  }

  @Override
  public CompletableFuture<Created> restore(
      SavedWorld saved, WorldDefinition definition, boolean replace, @Nullable Claim claim) {
    return add(definition.name(), () -> archive.restore(saved, definition), replace, claim);
  }

  private CompletableFuture<Created> add(
      String name, Supplier<Archive.Newcomer> build, boolean replace, @Nullable Claim claim) {
    // Once to spare the work of building, and once more to win any race.
    change(name, () -> checkRoom(name, replace));
    Archive.Newcomer newcomer = build.get();
    Commit commit;
    try {
      commit =
          change(
              name,
              () -> {
                checkRoom(name, replace);
                RunningWorld replaced = worlds.get(name);
                WorldLog replacedLog = replaced == null ? null : replaced.berth.log();
                Supplier<Commit> admission =
                    () -> {
                      Berth berth = newcomer.admit(replacedLog, claim);
                      Commit creation = berth.journal().commit();
                      run(berth);
                      return creation;
                    };
                Commit creation =
                    replacedLog == null
                        ? admission.get()
                        : replacedLog.supersede(gone(name), admission);
                if (replaced != null) {
                  closeWhenDeleted(replaced, creation);
                }
                return creation;
              });
    } catch (RuntimeException e) {
      newcomer.turnAway();
      throw e;
    }
    return commit.acknowledged().thenApply(stored -> newcomer.created());
  }

  /** Makes a change to what a name stands for, once the last such change is stored. */
  private Commit change(String name, Supplier<Commit> change) {
    while (true) {
      Commit last;
      synchronized (this) {
        last = unsettled.getOrDefault(name, Commit.DONE);
        if (last.ended().isDone()) {
          archive.checkWritable();
          Commit commit = change.get();
          unsettled.put(name, commit);
          var unused = commit.ended().thenRun(() -> unsettled.remove(name, commit));
          return commit;
        }
      }
      last.acknowledged().join();
    }
  }

  private Commit checkRoom(String name, boolean replace) {
    if (stopped) {
      throw Problem.shuttingDown();
    }
    Worlds.checkRoom(name, replace, worlds.keySet(), settings.maxWorlds());
    return Commit.DONE;
  }

  private void run(Berth berth) {
    String name = berth.definition().name();
    RunningWorld world = new RunningWorld(berth, scheduler, settings.mailboxSize());
    world.start(listeners);
    worlds.put(name, world);
    if (berth.log() != null) {
      var unused = berth.log().whenDeposed().thenRun(() -> letGo(world));
    }
  }

  private void letGo(RunningWorld world) {
    worlds.remove(world.info().name(), world);
    var unused = world.close("shutdown", Problem.moving(world.info().name()));
  }

  @Override
  public CompletableFuture<SavedWorld> save(String name, @Nullable Long tick) {
    record Moment(WorldInfo info, @Nullable SavedWorld saved) {}
    RunningWorld world = get(name);
    return world
        .read(
            () -> {
              WorldInfo now = world.info();
              boolean present = tick == null || tick == now.tick();
              return new Moment(now, present ? world.berth.save(now.tickRate()) : null);
            })
        .thenApplyAsync(
            now ->
                now.saved != null
                    ? now.saved
                    : archive.recall(world.berth, now.info, requireNonNull(tick)),
            copier);
  }

  @Override
  public CompletableFuture<List<WorldInfo>> list() {
    return CompletableFuture.completedFuture(all().stream().map(RunningWorld::info).toList());
  }

  @Override
  public CompletableFuture<WorldInfo> describe(String world) {
    return get(world).describeStored();
  }

  /** This waits for no turn, so that even a world whose tick never ends can be deleted. */
  @Override
  public CompletableFuture<WorldInfo> delete(String name) {
    WorldInfo last = get(name).info();
    Commit commit =
        change(
            name,
            () -> {
              RunningWorld world = get(name);
              WorldLog stored = world.berth.log();
              Commit deletion = stored == null ? Commit.DONE : stored.delete(gone(name));
              unsettled.put(name, deletion);
              worlds.remove(name);
              closeWhenDeleted(world, deletion);
              return deletion;
            });
    return commit.acknowledged().thenApply(done -> last);
  }

  /** While a crash could bring the world back, its streams and requests are only told to return. */
  private static void closeWhenDeleted(RunningWorld world, Commit deletion) {
    var unused =
        deletion
            .acknowledged()
            .whenComplete(
                (stored, away) -> {
                  var unusedClosing =
                      away == null
                          ? world.close("deleted", gone(world.info().name()))
                          : world.close("shutdown", Problem.storeAway());
                });
  }

  private static Problem gone(String name) {
    return new Problem(
        Problem.Kind.NOT_FOUND, "The world '" + name + "' was deleted or replaced meanwhile.");
  }

  @Override
  public CompletableFuture<Control.Result> control(
      String world, Control control, @Nullable Claim claim) {
    return get(world).control(control, claim);
  }

  @Override
  public CompletableFuture<Outcome> write(String world, Command command, @Nullable Claim claim) {
    return get(world).write(command, claim);
  }

  @Override
  public <R> CompletableFuture<R> read(String name, Read<R> read) {
    RunningWorld world = get(name);
    Supplier<R> work = () -> world.simulation().read(() -> read.from(world.simulation()));
    return read instanceof EntityRead.OneEntity ? world.glance(work) : world.read(work);
  }

  @Override
  public void start() {}

  @Override
  public boolean isRunning() {
    return !stopped;
  }

  /**
   * At the default phase this comes before the web server waits for open requests, such as steps.
   * It waits for the ticks under way, and for the last snapshots.
   */
  @Override
  public void stop() {
    List<RunningWorld> last;
    synchronized (this) {
      stopped = true;
      last = List.copyOf(worlds.values());
      worlds.clear();
    }
    Map<String, CompletableFuture<?>> closing = new TreeMap<>();
    last.forEach(
        world -> closing.put(world.info().name(), world.close("shutdown", Problem.shuttingDown())));
    CompletableFuture.allOf(closing.values().toArray(CompletableFuture[]::new))
        .exceptionally(storeAway -> null)
        .completeOnTimeout(null, MAX_SHUTDOWN_SECONDS, TimeUnit.SECONDS)
        .join();
    closing.values().removeIf(closed -> closed.isDone() && !closed.isCompletedExceptionally());
    if (!closing.isEmpty()) {
      log.warn("These worlds have no last snapshot, and will be replayed: {}", closing.keySet());
    }
    scheduler.shutDown();
    copier.shutdownNow();
  }
}
