package dev.orrery.service.internal.memory;

import dev.orrery.ecs.WorldException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Monitors the JVM heap, and decides whether worlds may use more of it. It is thread-safe.
 *
 * <p>There are two thresholds. At the limit, worlds may no longer grow. At the brink, which is
 * halfway between the limit and the maximum heap size, work that holds much memory is aborted.
 * Memory that requests have leased counts towards neither.
 *
 * <p>Heap usage is cheap to read but includes garbage, so only a garbage collection can confirm
 * that a threshold has been passed. When usage looks too high, the calling thread forces a
 * collection. Its result is reused for a while, to limit the time spent collecting. Idle worlds are
 * put to sleep before a world is denied memory.
 */
public final class Heap {
  private static final long MIN_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  /**
   * The result of a forced garbage collection is reused for this many times as long as the
   * collection took.
   */
  private static final int COLLECTION_SHARE = 5;

  /** Idle worlds are put to sleep until the limit divided by this is free. */
  private static final int FREED_SHARE = 5;

  private static final long LET_GO_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private static final int MUCH_SHARE = 16;

  private final long limit;
  private final long brink;
  private final long size;
  private final LongSupplier used;
  private final Runnable collect;
  private final AtomicLong leased = new AtomicLong();

  /**
   * The headroom that each large world needs for a copy of itself. The keys are weak, so a deleted
   * world's entry disappears when it is garbage collected.
   */
  private final Map<WorldMemoryGuard, Long> spares =
      Collections.synchronizedMap(new WeakHashMap<>());

  private volatile BooleanSupplier freeSome = () -> false;

  // The live bytes after the last forced garbage collection: in total, and without leased memory.
  private long live;
  private long liveInWorlds;
  private volatile long collections;
  private volatile long liveUntilNanos = System.nanoTime();

  /**
   * Creates a monitor from functions that read heap usage and force a garbage collection, so that
   * tests can simulate a heap.
   */
  public Heap(long limit, long size, LongSupplier used, Runnable collect) {
    this.limit = limit;
    this.brink = limit + (size - limit) / 2;
    this.size = size;
    this.used = used;
    this.collect = collect;
  }

  /** Returns a monitor of this JVM's heap, in which worlds may use this many bytes. */
  public static Heap limitedTo(long bytes) {
    return new Heap(bytes, Runtime.getRuntime().maxMemory(), Pools::used, System::gc);
  }

  /**
   * Sets the action that frees memory before a world is denied it. The action returns whether it
   * freed any.
   */
  public void onShortage(BooleanSupplier action) {
    freeSome = action;
  }

  /** Puts all idle worlds to sleep, after the heap has been found too full to load another. */
  public void freeAllIdle() {
    var unused = lacks(limit);
  }

  /** The bytes past which worlds may not grow. */
  public long limitBytes() {
    return limit;
  }

  /**
   * Returns the bytes that currently count towards the limit, including garbage in the old
   * generation.
   */
  public long countedBytes() {
    return usedByWorlds() + spareBytes();
  }

  long bytesAboveLimit() {
    return size - limit;
  }

  /** Whether requests have leased enough memory that they could be why a world does not fit. */
  public boolean isMuchLeased() {
    return leased.get() > bytesAboveLimit() / MUCH_SHARE;
  }

  long leasedBytes() {
    return leased.get();
  }

  void lease(long moreBytes) {
    leased.addAndGet(moreBytes);
  }

  private long usedByWorlds() {
    return Math.max(0, used.getAsLong() - leased.get());
  }

  /**
   * Reserves headroom for a world, so that it can be saved and loaded however much other worlds
   * grow.
   */
  void keepSpare(WorldMemoryGuard world, long bytes) {
    spares.put(world, bytes);
  }

  /**
   * Returns the reserved headroom. Worlds are copied one after another, so the largest reservation
   * is enough.
   */
  long spareBytes() {
    synchronized (spares) {
      return spares.values().stream().reduce(0L, Math::max);
    }
  }

  /**
   * Whether allocating this many more bytes might exceed the limit. This is a cheap check with no
   * garbage collection: it has false positives, but no false negatives.
   */
  boolean mayLack(long bytes) {
    return usedByWorlds() > limit - Math.max(bytes, spareBytes());
  }

  /**
   * Whether allocating this many more bytes would exceed the limit, even after idle worlds have
   * been put to sleep. This may block for garbage collections and saves.
   */
  public boolean lacks(long bytes) {
    if (!mayLack(bytes)) {
      return false;
    }
    long alive = aliveInWorlds(limit - Math.max(bytes, spareBytes()), bytes);
    // Free memory until usage is well below the limit, or each of the next few worlds would force
    // another collection.
    while (alive > limit - limit / FREED_SHARE - Math.max(bytes, spareBytes())
        && freeSome.getAsBoolean()) {
      // A world's last turn signals completion just before it drops its reference to the world, so
      // wait briefly before collecting.
      LockSupport.parkNanos(LET_GO_NANOS);
      alive = collectNow();
    }
    return alive > limit - Math.max(bytes, spareBytes());
  }

  /**
   * Whether allocating this many more bytes would pass the brink, even after idle worlds have been
   * put to sleep.
   */
  public boolean isAtBrink(long bytes) {
    return passesBrink(bytes) && lacks(bytes) && passesBrink(bytes);
  }

  private boolean passesBrink(long bytes) {
    return usedByWorlds() > brink - bytes && aliveInWorlds(brink - bytes, bytes) > brink - bytes;
  }

  /**
   * Like {@link #isAtBrink}, but waits for a new garbage collection instead of answering yes from
   * an earlier one. The earlier one may have counted the memory of a request that has since ended.
   */
  public boolean staysAtBrink(long bytes) throws InterruptedException {
    long before = collections;
    if (!isAtBrink(bytes)) {
      return false;
    }
    if (collections != before) {
      return true;
    }
    TimeUnit.NANOSECONDS.sleep(
        liveUntilNanos - System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(1));
    return isAtBrink(bytes);
  }

  /**
   * Whether allocating this many more bytes would pass the brink if leased memory were counted too.
   */
  boolean isFull(long bytes) {
    if (used.getAsLong() <= brink - bytes) {
      return false;
    }
    synchronized (this) {
      if (System.nanoTime() - liveUntilNanos >= 0) {
        collectNow();
      }
      return live > brink - bytes;
    }
  }

  /**
   * Returns the live bytes that are not leased. The figure from a recent garbage collection is
   * reused, unless it was below the threshold and the heap now looks nearly full.
   */
  private synchronized long aliveInWorlds(long mark, long wanted) {
    boolean stands = liveInWorlds > mark || usedByWorlds() <= brink - wanted;
    boolean fresh = System.nanoTime() - liveUntilNanos < 0 && used.getAsLong() >= live;
    return stands && fresh ? liveInWorlds : collectNow();
  }

  private synchronized long collectNow() {
    long start = System.nanoTime();
    long leasedBefore = leased.get();
    collect.run();
    collections++;
    live = used.getAsLong();
    // A lease that was closed during the collection may still have been counted as live.
    liveInWorlds = live - Math.max(leasedBefore, leased.get());
    long end = System.nanoTime();
    liveUntilNanos = end + Math.max(MIN_PAUSE_NANOS, (end - start) * COLLECTION_SHARE);
    return liveInWorlds;
  }

  /** Creates the exception that says there is no memory for something. */
  public WorldException refuse(String what) {
    return new WorldException(
        WorldException.Kind.LIMIT,
        "There is no memory for %s: all worlds together may take %d MB. Delete some entities or worlds, or raise the heap."
            .formatted(what, limit >> 20));
  }

  private static final class Pools {
    private static final List<MemoryPoolMXBean> LASTING =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .filter(pool -> !pool.getName().matches(".*(Eden|Young).*"))
            .toList();

    /**
     * Returns heap usage without the allocation space of the young generation, nearly all of which
     * is garbage.
     */
    static long used() {
      Runtime runtime = Runtime.getRuntime();
      long sum = 0;
      for (MemoryPoolMXBean pool : LASTING) {
        MemoryUsage usage = pool.getUsage();
        long size = usage.getMax();
        // Once a fixed-size old generation is full, live objects stay in the young generation, so
        // count the whole heap.
        if (size > runtime.maxMemory() / 2 && usage.getUsed() > size / 10 * 9) {
          return runtime.totalMemory() - runtime.freeMemory();
        }
        sum += usage.getUsed();
      }
      return sum;
    }
  }
}
