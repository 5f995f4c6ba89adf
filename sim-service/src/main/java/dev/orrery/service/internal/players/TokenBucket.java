package dev.orrery.service.internal.players;

/** An allowance that fills at a steady rate, up to a bound. Any thread may use it. */
final class TokenBucket {
  private final double perNano;
  private final double capacity;
  private double left;
  private long countedNanos = System.nanoTime();

  /** A full one. */
  TokenBucket(double perSecond, double capacity) {
    this.perNano = perSecond / 1e9;
    this.capacity = capacity;
    this.left = capacity;
  }

  /** Takes one if there is one. */
  synchronized boolean tryTake() {
    boolean enough = nanosUntil(1) == 0;
    left -= enough ? 1 : 0;
    return enough;
  }

  /** Takes what has been spent already, even if that leaves a debt. */
  synchronized void charge(double amount) {
    left -= amount;
  }

  /** How long it is until it holds this much. */
  synchronized long nanosUntil(double amount) {
    long now = System.nanoTime();
    left = Math.min(capacity, left + (now - countedNanos) * perNano);
    countedNanos = now;
    return (long) Math.ceil(Math.max(0, amount - left) / perNano);
  }
}
