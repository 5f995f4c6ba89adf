package dev.orrery.service.internal.store;

import java.util.concurrent.ThreadFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Threads that cannot keep the process alive, as a system that never returns otherwise would. */
public final class DaemonThreads {
  private DaemonThreads() {}

  /** Threads with this prefix and a number. */
  public static ThreadFactory named(String prefix) {
    CustomizableThreadFactory factory = new CustomizableThreadFactory(prefix);
    factory.setDaemon(true);
    return factory;
  }
}
