package dev.orrery.service.internal.store;

import org.springframework.context.SmartLifecycle;

/**
 * A bean that stops for good. Spring's test support pauses a cached context while another is in
 * use, and leaves such a bean running then.
 */
public interface UnpausedLifecycle extends SmartLifecycle {
  @Override
  default boolean isPauseable() {
    return false;
  }
}
