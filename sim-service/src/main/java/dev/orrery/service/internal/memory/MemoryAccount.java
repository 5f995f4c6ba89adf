package dev.orrery.service.internal.memory;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.WorldException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The memory budget that all requests, streams and caches share. Each holds a {@link Lease} on a
 * part of it. The account is thread-safe.
 *
 * <p>A lease is granted if it leaves at least as much free as it takes, so large requests can never
 * starve small ones. Caches are evicted, oldest first, to make that room. In addition, one large
 * lease at a time may overdraw the account, by up to the headroom that {@link Heap} reserves for a
 * copy of the largest world. That lets any world be exported.
 */
public final class MemoryAccount {
  /** A lease up to this size is never refused, and is not counted. */
  static final long NEGLIGIBLE_BYTES = 16 << 10;

  private static final int LARGE_SHARE = 16;

  private final Heap heap;
  private final long capacity;
  private final Set<Lease> cachesOldestFirst = new LinkedHashSet<>();
  private long charged;
  private @Nullable Lease overdraft;

  /**
   * Creates an account with five sixths of the heap above the worlds' limit, which is a quarter of
   * the heap by default.
   */
  public MemoryAccount(Heap heap) {
    this.heap = heap;
    this.capacity = heap.bytesAboveLimit() / 6 * 5;
  }

  /** Returns the total size of the budget in bytes. */
  public long capacity() {
    return capacity;
  }

  /** How many bytes requests and caches hold. */
  public long heldBytes() {
    return heap.leasedBytes();
  }

  /** Opens an empty lease. */
  public Lease open() {
    return new Lease(this, null);
  }

  /**
   * Opens an empty lease for a cache that the account may evict.
   *
   * @param drop arranges for the cache to be emptied soon and its new size recorded. It must not
   *     block
   */
  public Lease openCache(Runnable drop) {
    return new Lease(this, drop);
  }

  /** Resizes a lease if there is room, and returns whether it did. */
  boolean tryResize(Lease lease, long bytes, long reserved) {
    if (bytes > capacity + heap.spareBytes()) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          "There is no memory for this request: it would hold %d MB, and requests may take %d MB. Ask for less, or raise the heap."
              .formatted(bytes >> 20, capacity >> 20));
    }
    List<Runnable> drops = new ArrayList<>();
    try {
      boolean besideOthers = heap.leasedBytes() - lease.counted > capacity / LARGE_SHARE;
      return !(besideOthers && heap.isFull(bytes - lease.counted))
          && grant(lease, bytes, reserved, drops);
    } finally {
      drops.forEach(Runnable::run);
    }
  }

  private synchronized boolean grant(Lease lease, long bytes, long reserved, List<Runnable> drops) {
    long size = bytes + reserved;
    dropCachesWhile(() -> size > freeFor(lease) / 2, drops);
    long free = freeFor(lease);
    if (size > free / 2) {
      boolean mayOverdraw =
          (overdraft == null || overdraft == lease)
              && isLarge(size)
              && bytes <= free + heap.spareBytes();
      if (!mayOverdraw) {
        return false;
      }
      overdraft = lease;
    }
    record(lease, bytes, reserved);
    return true;
  }

  /** Gives a lease a new size, whether or not there is room. */
  synchronized void record(Lease lease, long bytes, long reserved) {
    lease.wasCounted = true;
    long counted = lease.closed || bytes <= NEGLIGIBLE_BYTES ? 0 : bytes;
    long size = lease.closed ? 0 : counted + reserved;
    heap.lease(counted - lease.counted);
    lease.counted = counted;
    if (overdraft == lease && !isLarge(size)) {
      overdraft = null;
    }
    if (size < lease.charged) {
      notifyAll();
    }
    charge(lease, overdraft == lease ? Math.min(size, freeFor(lease) / 2) : size);
    cachesOldestFirst.remove(lease);
    if (lease.drop != null && size > 0) {
      cachesOldestFirst.add(lease);
    }
  }

  /** Evicts the oldest caches until the account is within its capacity. */
  void trimCaches() {
    List<Runnable> drops = new ArrayList<>();
    dropCachesWhile(() -> charged > capacity, drops);
    drops.forEach(Runnable::run);
  }

  /**
   * Stops charging for the oldest caches while memory is short, and collects their eviction
   * callbacks. The caller runs those after releasing the lock.
   */
  private synchronized void dropCachesWhile(BooleanSupplier isShort, List<Runnable> drops) {
    while (isShort.getAsBoolean() && !cachesOldestFirst.isEmpty()) {
      Lease cache = cachesOldestFirst.iterator().next();
      cachesOldestFirst.remove(cache);
      charge(cache, 0);
      drops.add(requireNonNull(cache.drop));
    }
  }

  /** Waits until some lease has shrunk, or this time has passed. */
  synchronized void awaitRoom(long nanos) throws InterruptedException {
    TimeUnit.NANOSECONDS.timedWait(this, nanos);
  }

  private long freeFor(Lease lease) {
    return capacity - (charged - lease.charged);
  }

  private boolean isLarge(long size) {
    return size > capacity / LARGE_SHARE;
  }

  private void charge(Lease lease, long size) {
    charged += size - lease.charged;
    lease.charged = size;
  }
}
