package dev.orrery.service.testing;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Waits on conditions, for as long as a loaded machine may need. */
public final class Waiting {
  public static final Duration PATIENCE = Duration.ofSeconds(90);

  private Waiting() {}

  public static void eventually(ThrowingRunnable assertion) {
    Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(PATIENCE)
        .untilAsserted(assertion);
  }
}
