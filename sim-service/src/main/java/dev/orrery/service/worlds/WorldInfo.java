package dev.orrery.service.worlds;

import dev.orrery.spec.data.Json;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A world at one moment between ticks.
 *
 * @param error null unless it has failed
 */
public record WorldInfo(
    String name,
    String description,
    Status status,
    long tick,
    double time,
    double tickRate,
    double dt,
    long seed,
    int entityCount,
    @Nullable Failure error) {

  /** How a world advances. */
  public enum Status {
    RUNNING,
    PAUSED,
    STEPPING,
    FAILED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Why a world stopped. */
  public record Failure(long tick, String system, String message) {}

  /** The world as routes show it. */
  public Map<String, @Nullable Object> describe() {
    return Json.object(
        "name", name,
        "description", description,
        "status", status.toString(),
        "tick", tick,
        "time", time,
        "tickRate", tickRate,
        "dt", dt,
        "seed", seed,
        "entityCount", entityCount,
        "error",
            error == null
                ? null
                : Json.object(
                    "tick", error.tick, "system", error.system, "message", error.message));
  }
}
