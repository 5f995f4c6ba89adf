package dev.orrery.service.internal.store;

import java.util.concurrent.ThreadFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Creates daemon threads, so that a simulation system that never returns cannot keep the JVM from
 * exiting.
 */
public final class DaemonThreads {
  private DaemonThreads() {}

  /** Returns a factory whose threads are named with this prefix and a number. */
  public static ThreadFactory named(String prefix) {
    CustomizableThreadFactory factory = new CustomizableThreadFactory(prefix);
    factory.setDaemon(true);
    return factory;
  }
}
