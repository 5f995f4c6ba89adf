package dev.orrery.service.internal.streams;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.World;
import dev.orrery.service.internal.memory.MemoryAccount;
import dev.orrery.service.internal.worlds.RunningWorld;
import dev.orrery.service.internal.worlds.WorldListener;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes the events of one loaded world to its in-process {@link Subscriptions}. It keeps a {@link
 * TopicObserver} for each subscription, and adds the events to that subscription's {@link
 * ListenerQueue}.
 */
final class SubscribedWorld implements WorldListener {
  private static final Logger log = LoggerFactory.getLogger(SubscribedWorld.class);

  final String name;
  private final RunningWorld world;
  private final MemoryAccount memory;
  private final Consumer<SubscribedWorld> onClose;

  // Only the thread that is running the world uses these fields.
  private final Map<Subscriptions.Subscription, TopicObserver> topicObservers =
      new LinkedHashMap<>();
  private final List<Event> emitted = new ArrayList<>();

  SubscribedWorld(RunningWorld world, MemoryAccount memory, Consumer<SubscribedWorld> onClose) {
    this.name = world.info().name();
    this.world = world;
    this.memory = memory;
    this.onClose = onClose;
    World inner = world.simulation().world();
    inner.onEmit(
        events -> {
          if (!topicObservers.isEmpty()) {
            events.forEach(event -> emitted.add(Event.emit(inner.getTick(), event)));
          }
        });
  }

  /**
   * Submits a task to the world that attaches the subscription. If the world is unloaded first, the
   * subscription is attached when it is next loaded.
   */
  CompletableFuture<?> followSoon(Subscriptions.Subscription subscription) {
    CompletableFuture<Boolean> begun = new CompletableFuture<>();
    // Use a separate future, because the task's own result waits for the store. No data is exposed
    // yet, so the caller
    // need not wait for that.
    var unused =
        world
            .submit(() -> tryToFollow(subscription, begun))
            .exceptionally(
                refusal ->
                    world.isClosed()
                        ? begun.complete(false)
                        : begun.completeExceptionally(refusal));
    return begun;
  }

  private boolean tryToFollow(
      Subscriptions.Subscription subscription, CompletableFuture<Boolean> begun) {
    try {
      subscription.topic().checkNames(world.simulation());
      follow(subscription, new TopicObserver(world.simulation(), subscription.topic(), memory));
      return begun.complete(true);
    } catch (RuntimeException refusal) {
      return begun.completeExceptionally(refusal);
    }
  }

  /**
   * Attaches a subscription while the world is being loaded. An invalid topic is accepted, since
   * later definitions may make it valid.
   */
  void followEvenIfWrong(Subscriptions.Subscription subscription) {
    TopicObserver watch =
        TopicObserver.evenIfWrong(world.simulation(), subscription.topic(), memory);
    if (watch.isWrong()) {
      log.warn(
          "A listener's filter does not fit the world '{}'. {}", name, watch.warnings().get(0));
    }
    follow(subscription, watch);
  }

  private void follow(Subscriptions.Subscription subscription, TopicObserver watch) {
    topicObservers.put(subscription, watch);
    // Send the initial state only once. A world that merely slept is still as the listener last saw
    // it.
    if (subscription.initial() && !subscription.opened().getAndSet(true)) {
      subscription
          .delivery()
          .addOpening(name, opening(subscription, "start"), world.whenStoredWithTicks());
    }
  }

  private List<Event> opening(Subscriptions.Subscription subscription, String reason) {
    TopicObserver watch = topicObservers.get(subscription);
    return watch == null
        ? List.of(Event.reset(world.info().tick(), reason, List.of()))
        : watch.opening(
            reason,
            subscription.initial()
                ? watch.capture()
                : world.simulation().world().capture(List.of()));
  }

  @Override
  public void flushed() {
    for (var each = topicObservers.entrySet().iterator(); each.hasNext(); ) {
      Map.Entry<Subscriptions.Subscription, TopicObserver> entry = each.next();
      if (entry.getKey().delivery().isClosed()) {
        entry.getValue().close();
        each.remove();
      } else {
        entry.getValue().flushed(emitted, events -> publish(entry.getKey(), events));
      }
    }
    emitted.clear();
  }

  private void publish(Subscriptions.Subscription subscription, List<Event> events) {
    boolean anew = subscription.initial() && events.get(0).name().equals("reset");
    subscription
        .delivery()
        .add(
            name,
            anew
                ? opening(
                    subscription, requireNonNull(topicObservers.get(subscription)).lastReason())
                : events,
            world.whenStoredWithTicks(),
            () -> opening(subscription, "overflow"));
  }

  @Override
  public void failed() {
    Event failure = new Event("failed", world.info().tick(), world.info());
    topicObservers
        .keySet()
        .forEach(
            subscription ->
                subscription
                    .delivery()
                    .add(
                        name,
                        List.of(failure),
                        world.whenStoredWithTicks(),
                        () ->
                            Stream.concat(
                                    opening(subscription, "overflow").stream(), Stream.of(failure))
                                .toList()));
  }

  @Override
  public void closed(String reason) {
    topicObservers.values().forEach(TopicObserver::abandon);
    topicObservers.clear();
    onClose.accept(this);
  }
}
