package dev.orrery.service.internal.players;

/** A thread-safe token bucket rate limiter, which refills at a constant rate up to its capacity. */
final class TokenBucket {
  private final double perNano;
  private final double capacity;
  private double left;
  private long countedNanos = System.nanoTime();

  /** Creates a full bucket. */
  TokenBucket(double perSecond, double capacity) {
    this.perNano = perSecond / 1e9;
    this.capacity = capacity;
    this.left = capacity;
  }

  /** Takes one token if one is available, and returns whether it did. */
  synchronized boolean tryTake() {
    boolean enough = nanosUntil(1) == 0;
    left -= enough ? 1 : 0;
    return enough;
  }

  /** Deducts an amount that was already spent, even if the balance becomes negative. */
  synchronized void charge(double amount) {
    left -= amount;
  }

  /** Returns the nanoseconds until the bucket holds this amount, or 0 if it already does. */
  synchronized long nanosUntil(double amount) {
    long now = System.nanoTime();
    left = Math.min(capacity, left + (now - countedNanos) * perNano);
    countedNanos = now;
    return (long) Math.ceil(Math.max(0, amount - left) / perNano);
  }
}
