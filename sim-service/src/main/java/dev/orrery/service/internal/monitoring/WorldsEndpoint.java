package dev.orrery.service.internal.monitoring;

import dev.orrery.service.internal.worlds.RunningWorld;
import dev.orrery.service.internal.worlds.WorldEntry;
import dev.orrery.service.internal.worlds.WorldInfo;
import dev.orrery.service.internal.worlds.WorldRegistry;
import dev.orrery.spec.internal.data.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/**
 * The Actuator endpoint {@code /actuator/worlds}, which reports the status of each world in this
 * process. It never waits for a world.
 */
@Endpoint(id = "worlds")
public final class WorldsEndpoint {
  private final WorldRegistry worlds;

  WorldsEndpoint(WorldRegistry worlds) {
    this.worlds = worlds;
  }

  /** All worlds by name. */
  @ReadOperation
  public Map<String, @Nullable Object> worlds() {
    return Json.object("worlds", worlds.all().stream().map(WorldsEndpoint::describe).toList());
  }

  private static Map<String, @Nullable Object> describe(WorldEntry entry) {
    WorldInfo info = entry.info();
    RunningWorld world = entry.running();
    return Json.object(
        "name",
        info.name(),
        "status",
        info.status().toString(),
        "tick",
        info.tick(),
        "entities",
        info.entityCount(),
        "tickMillis",
        world == null ? 0.0 : world.lastTickNanos() / 1e6,
        "lagMillis",
        world == null ? 0.0 : world.lagNanos() / 1e6,
        "streams",
        world == null ? 0 : world.streamCount(),
        "asleep",
        world == null);
  }
}
