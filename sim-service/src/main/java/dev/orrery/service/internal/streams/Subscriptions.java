package dev.orrery.service.internal.streams;

import dev.orrery.ecs.Registration;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.memory.MemoryAccount;
import dev.orrery.service.internal.store.Commit;
import dev.orrery.service.internal.store.DaemonThreads;
import dev.orrery.service.internal.store.UnpausedLifecycle;
import dev.orrery.service.internal.worlds.RunningWorld;
import dev.orrery.service.internal.worlds.WorldEntry;
import dev.orrery.service.internal.worlds.WorldInfo;
import dev.orrery.service.internal.worlds.WorldListener;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The registry of in-process event listeners. A subscription is tied to a world's name, so it
 * continues when that world sleeps or is replaced. Subscriptions are attached only after a world
 * has been loaded, so they never receive the events of a replay.
 */
public final class Subscriptions implements WorldListener.Factory, UnpausedLifecycle {
  private static final long SHUTDOWN_SECONDS = 5;

  /**
   * One listener's topic and delivery queue.
   *
   * @param world the world's name, or null for all worlds
   * @param initial whether a reset is followed by the entities that match
   */
  record Subscription(
      @Nullable String world,
      Topic topic,
      boolean initial,
      ListenerQueue delivery,
      AtomicBoolean opened) {
    boolean follows(String name) {
      return world == null || world.equals(name);
    }
  }

  private final MemoryAccount memory;
  private final int limit;

  /** The threads that call listeners. Each subscription uses at most one at a time. */
  private final ExecutorService threads =
      Executors.newCachedThreadPool(DaemonThreads.named("orrery-listener-"));

  private final List<Subscription> all = new CopyOnWriteArrayList<>();
  private final Map<String, SubscribedWorld> loaded = new HashMap<>();
  private volatile boolean stopped;

  /** Takes up to this many subscriptions. */
  public Subscriptions(MemoryAccount memory, int limit) {
    this.memory = memory;
    this.limit = limit;
  }

  /**
   * The result of subscribing.
   *
   * @param begun completes once the subscription is attached to its world, or at once if that is
   *     not loaded. It fails if the topic is invalid in that world
   */
  public record Opened(Registration registration, CompletableFuture<?> begun) {}

  /**
   * Registers a listener, which receives each event together with its world's name. If {@code
   * world} is null, it subscribes to all worlds that are loaded from now on.
   */
  public synchronized Opened subscribe(
      @Nullable String world, Topic topic, boolean initial, BiConsumer<String, Event> listener) {
    if (all.size() >= limit) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          "%d subscriptions are open. Close one, or raise orrery.limits.streams.".formatted(limit));
    }
    Subscription subscription =
        new Subscription(
            world, topic, initial, new ListenerQueue(listener, threads), new AtomicBoolean());
    all.add(subscription);
    SubscribedWorld there = world == null ? null : loaded.get(world);
    return new Opened(
        () -> close(subscription),
        there == null ? CompletableFuture.completedFuture(true) : there.followSoon(subscription));
  }

  private void close(Subscription subscription) {
    all.remove(subscription);
    subscription.delivery.close();
  }

  @Override
  public synchronized WorldListener listenTo(WorldEntry entry, RunningWorld world) {
    SubscribedWorld subscribed = new SubscribedWorld(world, memory, this::forget);
    loaded.put(entry.name(), subscribed);
    following(entry.name()).forEach(subscribed::followEvenIfWrong);
    return subscribed;
  }

  private synchronized void forget(SubscribedWorld world) {
    loaded.remove(world.name, world);
  }

  private Stream<Subscription> following(String world) {
    return all.stream().filter(subscription -> subscription.follows(world));
  }

  @Override
  public void created(WorldInfo world, Commit commit) {
    tell(world, "created", commit);
    if (world.error() != null) {
      tell(world, "failed", commit);
    }
  }

  @Override
  public void deleted(WorldInfo world, Commit commit) {
    tell(world, "deleted", commit);
  }

  private void tell(WorldInfo world, String what, Commit commit) {
    List<Event> event = List.of(new Event(what, world.tick(), world));
    List<Event> reset = List.of(Event.reset(world.tick(), "overflow", List.of()), event.get(0));
    following(world.name())
        .forEach(
            subscription -> {
              subscription.opened.set(false);
              subscription.delivery.add(world.name(), event, commit.ended(), () -> reset);
            });
  }

  @Override
  public void start() {}

  @Override
  public boolean isRunning() {
    return !stopped;
  }

  /** Stops after the worlds have stopped, and before the listener beans are destroyed. */
  @Override
  public int getPhase() {
    return DEFAULT_PHASE - 1;
  }

  /**
   * Waits a few seconds for the listeners to receive their queued events, and then closes all
   * subscriptions.
   */
  @Override
  public void stop() {
    stopped = true;
    CompletableFuture.allOf(
            all.stream()
                .map(subscription -> subscription.delivery.whenIdle())
                .toArray(CompletableFuture[]::new))
        .completeOnTimeout(null, SHUTDOWN_SECONDS, TimeUnit.SECONDS)
        .join();
    all.forEach(this::close);
    threads.shutdownNow();
  }
}
