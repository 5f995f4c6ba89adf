package dev.orrery.service.internal.worlds;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An immutable view of a world's status and counters, taken between two ticks.
 *
 * @param error why the world failed, or null if it has not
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

    /** Whether a world with this status runs ticks. */
    public boolean isAdvancing() {
      return this == RUNNING || this == STEPPING;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Why a world stopped. */
  public record Failure(long tick, String system, String message) {
    private static final Logger log = LoggerFactory.getLogger(WorldInfo.class);

    /**
     * Logs an exception that stopped a world, and converts it to a failure. Internal details go
     * only to the log.
     */
    static Failure logged(String world, long tick, Throwable thrown) {
      if (!(thrown instanceof SystemFailedException || thrown instanceof WorldException)) {
        log.warn("The world '{}' failed", world, thrown);
        return new Failure(tick, "", "The tick failed inside the service. Its log says why.");
      }
      // A WorldException, such as for a rule that exceeds a limit, is fully explained by its
      // message and needs no stack trace.
      Throwable cause = thrown.getCause() instanceof WorldException ? null : thrown.getCause();
      String message = requireNonNull(thrown.getMessage());
      log.warn("The world '{}' failed. {}", world, message, cause);
      return thrown instanceof SystemFailedException e
          ? new Failure(e.getTick(), e.getSystem(), message)
          : new Failure(tick, "", message);
    }

    Object describe() {
      return Json.object("tick", tick, "system", system, "message", message);
    }
  }

  static WorldInfo of(WorldDefinition definition, Simulation simulation, RunSettings runSettings) {
    World world = simulation.world();
    return new WorldInfo(
        definition.name(),
        definition.description(),
        runSettings.status(),
        world.getTick(),
        world.getTime(),
        runSettings.tickRate(),
        world.getDt(),
        world.getSeed(),
        simulation.entityCount(),
        runSettings.error());
  }

  /** Returns the JSON form that the HTTP API shows. */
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
        "error", error == null ? null : error.describe());
  }
}
