package dev.orrery.service.internal.store;

import org.springframework.context.SmartLifecycle;

/**
 * A lifecycle bean that cannot be restarted once stopped, and so opts out of pausing. Spring's test
 * support pauses a cached context while another is in use, but leaves such a bean running.
 */
public interface UnpausedLifecycle extends SmartLifecycle {
  @Override
  default boolean isPauseable() {
    return false;
  }
}
