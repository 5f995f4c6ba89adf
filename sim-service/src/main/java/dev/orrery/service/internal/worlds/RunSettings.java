package dev.orrery.service.internal.worlds;

import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of a world's status, tick rate and step in progress. Unlike the world's content,
 * these settings are not journaled: only the latest value is kept. The store holds them as JSON in
 * the column {@code course}.
 *
 * @param error why the world failed, or null if it has not
 * @param step the step in progress, or null
 */
record RunSettings(
    WorldInfo.Status status,
    double tickRate,
    WorldInfo.@Nullable Failure error,
    @Nullable Step step) {
  /**
   * A step in progress, with what is needed to resume it after a restart.
   *
   * @param key the Idempotency-Key of the step's request, or null
   * @param fingerprint the digest of that request, or null if it has no key
   */
  record Step(
      long lastTick, @Nullable String until, @Nullable String key, @Nullable String fingerprint) {}

  /**
   * Returns the settings of a new world.
   *
   * @param held whether it starts paused regardless of its spec
   */
  static RunSettings of(WorldDefinition definition, boolean held) {
    WorldInfo.Status status =
        held || definition.paused() ? WorldInfo.Status.PAUSED : WorldInfo.Status.RUNNING;
    return new RunSettings(status, definition.tickRate(), null, null);
  }

  /** Returns settings with the same tick rate and the status failed. */
  RunSettings failed(WorldInfo.Failure reason) {
    return new RunSettings(WorldInfo.Status.FAILED, tickRate, reason, null);
  }

  String write() {
    Map<String, @Nullable Object> runSettings =
        Json.object("status", status.toString(), "tickRate", tickRate);
    if (error != null) {
      runSettings.put("error", error.describe());
    }
    if (step != null) {
      runSettings.put(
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
    return ExactJson.write(runSettings);
  }

  static RunSettings read(String text) {
    Node runSettings = ExactJson.read(text);
    Node error = runSettings.get("error");
    Node step = runSettings.get("step");
    return new RunSettings(
        WorldInfo.Status.valueOf(runSettings.get("status").text().toUpperCase(Locale.ROOT)),
        runSettings.get("tickRate").positive(1, WorldDefinition.MAX_TICK_RATE),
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
