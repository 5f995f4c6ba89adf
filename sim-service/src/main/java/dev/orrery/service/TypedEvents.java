package dev.orrery.service;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.Emitted;
import dev.orrery.ecs.EntityState;
import dev.orrery.service.internal.streams.Event;
import dev.orrery.service.internal.worlds.WorldInfo;
import dev.orrery.spec.internal.data.Node;

/** Converts internal stream events into the public {@link WorldEvent} types. */
final class TypedEvents {
  private TypedEvents() {}

  static WorldEvent of(String world, Event event) {
    long tick = event.tick();
    if (event.subject() instanceof Change change) {
      return switch (change.getKind()) {
        case ADD -> new WorldEvent.Added(world, tick, change.getCurrent());
        case CHANGE -> new WorldEvent.Changed(world, tick, change.getCurrent(), change.getOld());
        case REMOVE -> new WorldEvent.Removed(world, tick, change.getOld(), change.isDespawned());
      };
    } else if (event.subject() instanceof Emitted emitted) {
      return new WorldEvent.Emitted(
          world, tick, emitted.getEvent(), emitted.getSource(), emitted.getData());
    }
    return switch (event.name()) {
      case "add" -> new WorldEvent.Added(world, tick, (EntityState) event.subject());
      case "sync" -> new WorldEvent.Synced(world, tick);
      case "reset" ->
          new WorldEvent.Reset(world, tick, Node.root(event.subject()).get("reason").text());
      case "created" -> new WorldEvent.Created(world, tick);
      case "deleted" -> new WorldEvent.Deleted(world, tick);
      default -> {
        WorldInfo.Failure failure = requireNonNull(((WorldInfo) event.subject()).error());
        yield new WorldEvent.Failed(world, tick, failure.system(), failure.message());
      }
    };
  }
}
