package dev.orrery.service.internal.worlds;

import static java.util.Objects.requireNonNull;

import dev.orrery.service.internal.memory.WorldMemoryGuard;
import dev.orrery.service.internal.store.WorldRow;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Simulation;
import org.jspecify.annotations.Nullable;

/**
 * The metadata that is stored so that a world can be listed without being loaded. It is written
 * together with a snapshot, so a world that has a valid summary also loads without a replay.
 *
 * @param bytes an estimate of the memory that loading the world takes
 */
record WorldSummary(WorldInfo info, long bytes, boolean hasPlayers) {
  static WorldSummary of(WorldInfo info, Simulation simulation) {
    return new WorldSummary(
        info, WorldMemoryGuard.of(simulation).bytesToLoad(), simulation.players() != null);
  }

  /**
   * Serialises the summary. The journal position and the release are included so that {@link #read}
   * can detect a stale one.
   */
  String write(long seq, String release) {
    return ExactJson.write(
        Json.object(
            "tick",
            info.tick(),
            "seq",
            seq,
            "release",
            release,
            "description",
            info.description(),
            "time",
            info.time(),
            "dt",
            info.dt(),
            "seed",
            info.seed(),
            "entityCount",
            info.entityCount(),
            "bytes",
            bytes,
            "players",
            hasPlayers));
  }

  /**
   * Parses the summary in a row. Returns null if the world has to be loaded instead: the summary is
   * missing, stale or from another release, or the world should be ticking.
   */
  static @Nullable WorldSummary read(WorldRow row, String release) {
    if (row.summary() == null) {
      return null;
    }
    Node stored = ExactJson.read(row.summary());
    RunSettings runSettings = RunSettings.read(row.head().runSettings());
    if (runSettings.status().isAdvancing()
        || whole(stored, "tick") != row.head().tick()
        || whole(stored, "seq") != row.head().seq()
        || !stored.get("release").text().equals(release)) {
      return null;
    }
    WorldInfo info =
        new WorldInfo(
            row.name(),
            stored.get("description").text(),
            runSettings.status(),
            row.head().tick(),
            number(stored, "time"),
            runSettings.tickRate(),
            number(stored, "dt"),
            whole(stored, "seed"),
            (int) whole(stored, "entityCount"),
            runSettings.error());
    return new WorldSummary(info, whole(stored, "bytes"), stored.get("players").bool(false));
  }

  /**
   * Describes a world that has no valid summary from its row alone. Fields that the row lacks are
   * zero or empty.
   */
  static WorldInfo guess(WorldRow row) {
    RunSettings runSettings = RunSettings.read(row.head().runSettings());
    return new WorldInfo(
        row.name(),
        "",
        runSettings.status(),
        row.head().tick(),
        0,
        runSettings.tickRate(),
        0,
        0,
        0,
        runSettings.error());
  }

  private static long whole(Node stored, String name) {
    return stored.get(name).whole(0, Long.MIN_VALUE, Long.MAX_VALUE);
  }

  private static double number(Node stored, String name) {
    return ((Number) requireNonNull(stored.get(name).value())).doubleValue();
  }
}
