package dev.orrery.cluster.internal;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Notices that this process has stood still for so long that the others may have taken its worlds.
 * It then doubts that they are its own, for as long as it can take to learn that it was given up.
 */
final class PauseDetector {
  /** The others need longer than this to find a node unreachable and to agree on its removal. */
  private static final long STANDSTILL_NANOS = TimeUnit.SECONDS.toNanos(9);

  private static final long DOUBT_NANOS = TimeUnit.SECONDS.toNanos(15);

  private final LongSupplier clock;
  private long lookedNanos;
  private long doubtEndNanos;

  PauseDetector(LongSupplier clock) {
    this.clock = clock;
    lookedNanos = clock.getAsLong();
    doubtEndNanos = lookedNanos;
  }

  /** Whether it is in doubt. This must be asked about every second. */
  synchronized boolean isInDoubt() {
    long now = clock.getAsLong();
    if (now - lookedNanos > STANDSTILL_NANOS) {
      doubtEndNanos = now + DOUBT_NANOS;
    }
    lookedNanos = now;
    return doubtEndNanos - now > 0;
  }
}
