package dev.orrery.service.internal.streams;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A thread-safe count of the bytes that many holders use against a shared limit. It does not
 * enforce the limit: each holder must shrink when {@link #isSpent} is true.
 */
final class ByteBudget {
  private final long limit;
  private final AtomicLong used = new AtomicLong();
  private final AtomicInteger holders = new AtomicInteger();

  ByteBudget(long limit) {
    this.limit = limit;
  }

  long used() {
    return used.get();
  }

  /** Records that one holder's usage has changed. */
  void resize(long before, long after) {
    used.addAndGet(after - before);
    holders.addAndGet(Long.signum(after) - Long.signum(before));
  }

  /** Returns the limit divided equally among the holders that use any bytes. */
  long share() {
    return limit / Math.max(1, holders.get());
  }

  boolean isSpent() {
    return used.get() > limit;
  }
}
