package dev.orrery.cluster.internal;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Detects that this process was paused, for example by garbage collection, for so long that other
 * nodes may have taken over its worlds. After such a pause, ownership counts as in doubt for as
 * long as it can take the node to learn that it was expelled.
 */
final class PauseDetector {
  /**
   * The shortest gap that counts as a pause. Other nodes need longer than this to find a node
   * unreachable and agree to remove it.
   */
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

  /**
   * Returns whether ownership is in doubt. Call this about once a second, since a long gap between
   * calls is what reveals a pause.
   */
  synchronized boolean isInDoubt() {
    long now = clock.getAsLong();
    if (now - lookedNanos > STANDSTILL_NANOS) {
      doubtEndNanos = now + DOUBT_NANOS;
    }
    lookedNanos = now;
    return doubtEndNanos - now > 0;
  }
}
