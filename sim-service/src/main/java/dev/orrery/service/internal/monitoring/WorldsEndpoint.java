package dev.orrery.service.internal.monitoring;

import dev.orrery.service.internal.streams.Feeds;
import dev.orrery.service.internal.worlds.LocalWorlds;
import dev.orrery.service.internal.worlds.RunningWorld;
import dev.orrery.service.internal.worlds.WorldInfo;
import dev.orrery.spec.internal.data.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** {@code /actuator/worlds}: how each world of this process is doing. It waits for none of them. */
@Endpoint(id = "worlds")
public final class WorldsEndpoint {
  private final LocalWorlds worlds;

  WorldsEndpoint(LocalWorlds worlds) {
    this.worlds = worlds;
  }

  /** All worlds by name. */
  @ReadOperation
  public Map<String, @Nullable Object> worlds() {
    return Json.object("worlds", worlds.all().stream().map(WorldsEndpoint::describe).toList());
  }

  private static Map<String, @Nullable Object> describe(RunningWorld world) {
    WorldInfo info = world.info();
    return Json.object(
        "name", info.name(),
        "status", info.status().toString(),
        "tick", info.tick(),
        "entities", info.entityCount(),
        "tickMillis", world.lastTickNanos() / 1e6,
        "lagMillis", world.lagNanos() / 1e6,
        "streams", world.listener(Feeds.class).streamCount());
  }
}
