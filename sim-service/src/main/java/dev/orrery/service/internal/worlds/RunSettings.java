package dev.orrery.service.internal.worlds;

import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a world advances. Unlike its content this is no part of its history: only the latest is kept.
 *
 * @param error null unless it has failed
 * @param step null unless it is stepping
 */
record RunSettings(
    WorldInfo.Status status,
    double tickRate,
    WorldInfo.@Nullable Failure error,
    @Nullable Step step) {
  /**
   * A step under way.
   *
   * @param key its request's Idempotency-Key, or null
   * @param fingerprint that of its request, if it has a key
   */
  record Step(
      long lastTick, @Nullable String until, @Nullable String key, @Nullable String fingerprint) {}

  /** That of a new world, which may be held paused whatever its spec says. */
  static RunSettings of(WorldDefinition definition, boolean held) {
    WorldInfo.Status status =
        held || definition.paused() ? WorldInfo.Status.PAUSED : WorldInfo.Status.RUNNING;
    return new RunSettings(status, definition.tickRate(), null, null);
  }

  /** This pace, stopped by a failure. */
  RunSettings failed(WorldInfo.Failure reason) {
    return new RunSettings(WorldInfo.Status.FAILED, tickRate, reason, null);
  }

  String write() {
    Map<String, @Nullable Object> course =
        Json.object("status", status.toString(), "tickRate", tickRate);
    if (error != null) {
      course.put("error", error.describe());
    }
    if (step != null) {
      course.put(
          "step",
          Json.object(
              "lastTick",
              step.lastTick,
              "until",
              step.until,
              "key",
              step.key,
              "fingerprint",
              step.fingerprint));
    }
    return ExactJson.write(course);
  }

  static RunSettings read(String text) {
    Node course = ExactJson.read(text);
    Node error = course.get("error");
    Node step = course.get("step");
    return new RunSettings(
        WorldInfo.Status.valueOf(course.get("status").text().toUpperCase(Locale.ROOT)),
        course.get("tickRate").positive(1, WorldDefinition.MAX_TICK_RATE),
        error.isPresent()
            ? new WorldInfo.Failure(
                error.get("tick").whole(0, 0, Long.MAX_VALUE),
                error.get("system").text(),
                error.get("message").text())
            : null,
        step.isPresent()
            ? new Step(
                step.get("lastTick").whole(0, 0, Long.MAX_VALUE),
                step.get("until").textOrNull(),
                step.get("key").textOrNull(),
                step.get("fingerprint").textOrNull())
            : null);
  }
}
