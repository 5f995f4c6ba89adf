package dev.orrery.service.streams;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts bytes that many holders share. It refuses nothing: each holder gives way when it is spent.
 */
final class Budget {
  private final long limit;
  private final AtomicLong used = new AtomicLong();

  Budget(long limit) {
    this.limit = limit;
  }

  void add(long bytes) {
    used.addAndGet(bytes);
  }

  boolean isSpent() {
    return used.get() > limit;
  }
}
