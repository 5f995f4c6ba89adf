package dev.orrery.service.internal.streams;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts bytes that many holders share. It refuses nothing: each holder gives way when it is spent.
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

  /** Notes that one holder has gone from so many bytes to so many. */
  void resize(long before, long after) {
    used.addAndGet(after - before);
    holders.addAndGet(Long.signum(after) - Long.signum(before));
  }

  /** An equal part for each that holds something. */
  long share() {
    return limit / Math.max(1, holders.get());
  }

  boolean isSpent() {
    return used.get() > limit;
  }
}
