package dev.orrery.service.worlds;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.commands.Command;
import dev.orrery.service.commands.Outcome;
import dev.orrery.service.commands.Read;
import dev.orrery.service.http.Problem;
import dev.orrery.spec.model.WorldDefinition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import org.springframework.context.SmartLifecycle;

/** The worlds of this process. */
public final class LocalWorlds implements Worlds, SmartLifecycle {
  private static final long SHUTDOWN_SECONDS = 1;

  private final WorldFactory factory;
  private final List<WorldListener.Factory> listeners;
  private final Settings settings;
  private final PoolScheduler scheduler;
  private final NavigableMap<String, RunningWorld> worlds = new ConcurrentSkipListMap<>();
  private volatile boolean stopped;

  /**
   * How many there may be.
   *
   * @param mailboxSize how many requests may wait for one world
   */
  public record Settings(int threads, int maxWorlds, int mailboxSize) {}

  /** Starts with no worlds. */
  public LocalWorlds(
      WorldFactory factory, List<WorldListener.Factory> listeners, Settings settings) {
    this.factory = factory;
    this.listeners = listeners;
    this.settings = settings;
    this.scheduler = new PoolScheduler(settings.threads());
  }

  /** The world of this name. */
  public RunningWorld get(String name) {
    RunningWorld world = worlds.get(name);
    if (world == null) {
      throw stopped
          ? Problem.shuttingDown()
          : WorldException.unknown(WorldException.Kind.NOT_FOUND, "world", name, worlds.keySet());
    }
    return world;
  }

  /** All worlds by name. */
  public Collection<RunningWorld> all() {
    return Collections.unmodifiableCollection(worlds.values());
  }

  @Override
  public CompletableFuture<Created> create(WorldDefinition definition, boolean replace) {
    String name = definition.name();
    // Once to spare the work of building, and once more to win any race.
    checkRoom(name, replace);
    WorldDefinition.Built built = factory.build(definition);
    RunningWorld world = new RunningWorld(definition, built, scheduler, settings.mailboxSize());
    Created created = new Created(world.info(), built.warnings());
    synchronized (this) {
      checkRoom(name, replace);
      world.start(listeners);
      RunningWorld replaced = worlds.put(name, world);
      if (replaced != null) {
        closeDeleted(replaced);
      }
    }
    return CompletableFuture.completedFuture(created);
  }

  private void checkRoom(String name, boolean replace) {
    if (stopped) {
      throw Problem.shuttingDown();
    }
    boolean taken = worlds.containsKey(name);
    if (taken && !replace) {
      throw WorldException.conflict(
              "There is a world named '" + name + "'. Use another name, or add ?replace=true.")
          .within(List.of("name"));
    }
    if (!taken && worlds.size() >= settings.maxWorlds()) {
      throw new Problem(
          Problem.Kind.PAST_LIMIT,
          "There may be %d worlds. Delete one, or raise orrery.limits.worlds."
              .formatted(settings.maxWorlds()));
    }
  }

  @Override
  public CompletableFuture<List<WorldInfo>> list() {
    return CompletableFuture.completedFuture(all().stream().map(RunningWorld::info).toList());
  }

  @Override
  public CompletableFuture<WorldInfo> describe(String world) {
    return CompletableFuture.completedFuture(get(world).info());
  }

  /** This waits for no turn, so that even a world whose tick never ends can be deleted. */
  @Override
  public synchronized CompletableFuture<WorldInfo> delete(String name) {
    RunningWorld world = get(name);
    worlds.remove(name);
    closeDeleted(world);
    return CompletableFuture.completedFuture(world.info());
  }

  private static void closeDeleted(RunningWorld world) {
    String detail = "The world '" + world.info().name() + "' was deleted or replaced meanwhile.";
    var unused = world.close("deleted", new Problem(Problem.Kind.NOT_FOUND, detail));
  }

  @Override
  public CompletableFuture<Control.Result> control(String world, Control control) {
    return get(world).control(control);
  }

  @Override
  public CompletableFuture<Outcome> write(String world, Command command) {
    return get(world).write(command);
  }

  @Override
  public <R> CompletableFuture<R> read(String name, Read<R> read) {
    RunningWorld world = get(name);
    return world.submit(() -> world.simulation().read(() -> read.from(world.simulation())));
  }

  @Override
  public void start() {}

  @Override
  public boolean isRunning() {
    return !stopped;
  }

  /**
   * At the default phase this comes before the web server waits for open requests, such as steps.
   */
  @Override
  public void stop() {
    List<CompletableFuture<WorldInfo>> closing = new ArrayList<>();
    synchronized (this) {
      stopped = true;
      worlds
          .values()
          .forEach(world -> closing.add(world.close("shutdown", Problem.shuttingDown())));
      worlds.clear();
    }
    CompletableFuture.allOf(closing.toArray(CompletableFuture[]::new))
        .completeOnTimeout(null, SHUTDOWN_SECONDS, TimeUnit.SECONDS)
        .join();
    scheduler.shutDown();
  }
}
