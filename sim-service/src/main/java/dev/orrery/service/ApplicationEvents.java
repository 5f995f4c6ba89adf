package dev.orrery.service;

import dev.orrery.service.internal.streams.Event;
import dev.orrery.service.internal.streams.Subscriptions;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.context.event.GenericApplicationListener;
import org.springframework.context.event.GenericApplicationListenerAdapter;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.core.ResolvableType;

/**
 * Publishes the events of all worlds as Spring application events, provided that the application
 * has a listener for them.
 */
final class ApplicationEvents implements SmartInitializingSingleton {
  private final AbstractApplicationContext context;
  private final Subscriptions subscriptions;

  ApplicationEvents(AbstractApplicationContext context, Subscriptions subscriptions) {
    this.context = context;
    this.subscriptions = subscriptions;
  }

  /**
   * Subscribes at the point when Spring has registered all listeners and no world is loaded yet.
   */
  @Override
  public void afterSingletonsInstantiated() {
    // A tick that emits events must be committed before they are delivered. Only applications that
    // listen for them
    // should pay that cost.
    boolean emits = isHeard(WorldEvent.Emitted.class);
    if (emits
        || Stream.of(WorldEvent.Created.class, WorldEvent.Failed.class, WorldEvent.Deleted.class)
            .anyMatch(this::isHeard)) {
      subscriptions.subscribe(null, EventFilter.of(Set.of(), emits).topic, false, this::publish);
    }
  }

  private void publish(String world, Event event) {
    if (!Set.of("sync", "reset").contains(event.name())) {
      context.publishEvent(TypedEvents.of(world, event));
    }
  }

  /** Returns whether any listener accepts this event type. Catch-all listeners do not count. */
  private boolean isHeard(Class<?> event) {
    return context.getApplicationListeners().stream()
        .map(
            listener ->
                listener instanceof GenericApplicationListener generic
                    ? generic
                    : new GenericApplicationListenerAdapter(listener))
        .anyMatch(
            listener ->
                listener.supportsEventType(carrying(event))
                    && !listener.supportsEventType(carrying(ApplicationEvents.class)));
  }

  private static ResolvableType carrying(Class<?> payload) {
    return ResolvableType.forClassWithGenerics(PayloadApplicationEvent.class, payload);
  }
}
