package dev.orrery.service;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.EntityState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An event from a world. {@link WorldHandle#subscribe} delivers all kinds, while
 * {@code @EventListener} methods receive only {@link Created}, {@link Failed}, {@link Deleted} and
 * {@link Emitted}.
 */
public sealed interface WorldEvent {
  /** The world's name. */
  String world();

  /** The number of ticks that the world had run when the event occurred. */
  long tick();

  /** An entity has started to match the filter. */
  record Added(String world, long tick, EntityState entity) implements WorldEvent {}

  /** A watched component has changed on an entity that still matches the filter. */
  record Changed(String world, long tick, EntityState entity, EntityState old)
      implements WorldEvent {}

  /** An entity no longer matches the filter, or was despawned. */
  record Removed(String world, long tick, EntityState old, boolean despawned)
      implements WorldEvent {}

  /**
   * A rule or a system has emitted an event.
   *
   * @param source the entity that acted, which may have been despawned since, or null if there is
   *     none
   */
  record Emitted(
      String world,
      long tick,
      String name,
      @Nullable Entity source,
      Map<String, @Nullable Object> data)
      implements WorldEvent {}

  /**
   * Marks a consistent point: the events so far describe the world exactly as it was after a tick
   * or a write.
   */
  record Synced(String world, long tick) implements WorldEvent {}

  /**
   * The event sequence starts over, so the listener must discard any state that it built from
   * earlier events.
   *
   * @param reason {@code start} for a new subscription, {@code overflow} if the listener fell
   *     behind and lost events, {@code definition} if a definition such as a type has changed, or
   *     {@code overload} if the subscription was suspended for lack of memory or is resuming after
   *     that
   */
  record Reset(String world, long tick, String reason) implements WorldEvent {}

  /** A world has been made from a spec, a snapshot or a fork. */
  record Created(String world, long tick) implements WorldEvent {}

  /**
   * A world has stopped because a system or an observer threw an exception, or because a limit was
   * exceeded.
   */
  record Failed(String world, long tick, String system, String message) implements WorldEvent {}

  /** A world has been deleted, or replaced by another of its name. */
  record Deleted(String world, long tick) implements WorldEvent {}
}
