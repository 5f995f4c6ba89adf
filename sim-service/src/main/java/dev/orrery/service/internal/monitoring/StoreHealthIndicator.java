package dev.orrery.service.internal.monitoring;

import dev.orrery.service.internal.store.WorldStore;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/**
 * Reports in a health detail whether the store is unavailable. The status stays UP, because the
 * service recovers by itself.
 */
final class StoreHealthIndicator implements HealthIndicator {
  private final WorldStore store;

  StoreHealthIndicator(WorldStore store) {
    this.store = store;
  }

  @Override
  public Health health() {
    return Health.up().withDetail("away", store.isAway()).build();
  }
}
