package dev.orrery.service;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.EntityState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What has happened in a world. {@link WorldHandle#subscribe} gives all kinds, and
 * {@code @EventListener} methods get {@link Created}, {@link Failed}, {@link Deleted} and {@link
 * Emitted}.
 */
public sealed interface WorldEvent {
  /** The world's name. */
  String world();

  /** The ticks that the world had run. */
  long tick();

  /** An entity has come to match the filter. */
  record Added(String world, long tick, EntityState entity) implements WorldEvent {}

  /** An entity still matches, and a component that is watched differs. */
  record Changed(String world, long tick, EntityState entity, EntityState old)
      implements WorldEvent {}

  /** An entity no longer matches, or has died. */
  record Removed(String world, long tick, EntityState old, boolean despawned)
      implements WorldEvent {}

  /**
   * A rule or a system has emitted an event.
   *
   * @param source the entity that acted, which may be dead by now; or null
   */
  record Emitted(
      String world,
      long tick,
      String name,
      @Nullable Entity source,
      Map<String, @Nullable Object> data)
      implements WorldEvent {}

  /** The events so far add up to the world as it was after one tick or write. */
  record Synced(String world, long tick) implements WorldEvent {}

  /**
   * The events begin anew, so a copy that was built from earlier ones must be dropped.
   *
   * @param reason {@code start}; {@code overflow} if the listener fell behind and has lost events;
   *     or {@code definition} if a type has changed
   */
  record Reset(String world, long tick, String reason) implements WorldEvent {}

  /** A world has been made from a spec, a snapshot or a fork. */
  record Created(String world, long tick) implements WorldEvent {}

  /** A world has stopped, because a system or an observer threw or a limit was passed. */
  record Failed(String world, long tick, String system, String message) implements WorldEvent {}

  /** A world has been deleted, or replaced by another of its name. */
  record Deleted(String world, long tick) implements WorldEvent {}
}
