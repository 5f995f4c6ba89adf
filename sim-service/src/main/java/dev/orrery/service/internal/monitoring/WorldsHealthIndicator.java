package dev.orrery.service.internal.monitoring;

import dev.orrery.service.internal.worlds.WorldEntry;
import dev.orrery.service.internal.worlds.WorldInfo;
import dev.orrery.service.internal.worlds.WorldRegistry;
import java.util.List;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/**
 * Lists the failed worlds in a health detail. The status stays UP, because a restart would not
 * repair them.
 */
public final class WorldsHealthIndicator implements HealthIndicator {
  private static final int MAX_NAMED = 100;

  private final WorldRegistry worlds;

  /** Reports on these worlds. */
  public WorldsHealthIndicator(WorldRegistry worlds) {
    this.worlds = worlds;
  }

  @Override
  public Health health() {
    List<String> failed =
        worlds.all().stream()
            .map(WorldEntry::info)
            .filter(info -> info.status() == WorldInfo.Status.FAILED)
            .map(WorldInfo::name)
            .limit(MAX_NAMED)
            .toList();
    return Health.up()
        .withDetail("count", worlds.all().size())
        .withDetail("failed", failed)
        .build();
  }
}
