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
 * How much of the heap worlds may fill. It has two marks: at the limit worlds may grow no more, and
 * at the brink, halfway from there to the end, work that holds much memory is cut short. What
 * requests have leased counts towards neither.
 *
 * <p>What is in use includes garbage, so only a collection can confirm that a mark is passed.
 */
public final class Heap {
  private static final long MIN_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  /** Collections may take one part in this many of the time. */
  private static final int COLLECTION_SHARE = 5;

  /** Idle worlds are put to sleep until one part in this many of the limit is free. */
  private static final int FREED_SHARE = 5;

  private static final long LET_GO_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private static final int MUCH_SHARE = 16;

  private final long limit;
  private final long brink;
  private final long size;
  private final LongSupplier used;
  private final Runnable collect;
  private final AtomicLong leased = new AtomicLong();

  /** For each large world, the room that a copy of it needs. A deleted one drops out by itself. */
  private final Map<WorldMemoryGuard, Long> spares =
      Collections.synchronizedMap(new WeakHashMap<>());

  private volatile BooleanSupplier freeSome = () -> false;

  // What the last collection found: all that is alive, and the part of it that is not leased.
  private long live;
  private long liveInWorlds;
  private volatile long collections;
  private volatile long liveUntilNanos = System.nanoTime();

  /** A heap of this size, whose use is read and collected so. */
  public Heap(long limit, long size, LongSupplier used, Runnable collect) {
    this.limit = limit;
    this.brink = limit + (size - limit) / 2;
    this.size = size;
    this.used = used;
    this.collect = collect;
  }

  /** The heap of this process, of which so many bytes may be in use. */
  public static Heap limitedTo(long bytes) {
    return new Heap(bytes, Runtime.getRuntime().maxMemory(), Pools::used, System::gc);
  }

  /** Says how to free some memory before a world is refused. The action tells whether it has. */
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

  /** The bytes that count towards the limit now, garbage that has grown old included. */
  public long countedBytes() {
    return usedByWorlds() + spareBytes();
  }

  long bytesAboveLimit() {
    return size - limit;
  }

  /** Whether requests hold enough to matter to a world. */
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

  /** Keeps this much room free, so that the world can be saved and loaded whatever others take. */
  void keepSpare(WorldMemoryGuard world, long bytes) {
    spares.put(world, bytes);
  }

  /** The room that is kept free. Copies are made one after another, so the largest decides. */
  long spareBytes() {
    synchronized (spares) {
      return spares.values().stream().reduce(0L, Math::max);
    }
  }

  /** Whether so much more might pass the limit. This is quick, and never wrongly says no. */
  boolean mayLack(long bytes) {
    return usedByWorlds() > limit - Math.max(bytes, spareBytes());
  }

  /** Whether so much more would pass the limit, even after idle worlds have been put to sleep. */
  public boolean lacks(long bytes) {
    if (!mayLack(bytes)) {
      return false;
    }
    long alive = aliveInWorlds(limit - Math.max(bytes, spareBytes()), bytes);
    // Well below the limit, or the next few worlds would each cost another collection.
    while (alive > limit - limit / FREED_SHARE - Math.max(bytes, spareBytes())
        && freeSome.getAsBoolean()) {
      // The last turn of a world tells that it is over just before it lets go of the world.
      LockSupport.parkNanos(LET_GO_NANOS);
      alive = collectNow();
    }
    return alive > limit - Math.max(bytes, spareBytes());
  }

  /** Whether so much more would pass the brink, even after idle worlds have been put to sleep. */
  public boolean isAtBrink(long bytes) {
    return passesBrink(bytes) && lacks(bytes) && passesBrink(bytes);
  }

  private boolean passesBrink(long bytes) {
    return usedByWorlds() > brink - bytes && aliveInWorlds(brink - bytes, bytes) > brink - bytes;
  }

  /**
   * The same for a thread that can wait for the next collection. What the last one found alive may
   * have been the work of a request that has ended since.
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

  /** Whether so much more would pass the brink if what is leased were counted too. */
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
   * What is alive and not leased. A recent collection's figure is used again, unless it was below
   * the mark and the heap now looks nearly full.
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
    // A lease that has ended meanwhile may still have been found alive.
    liveInWorlds = live - Math.max(leasedBefore, leased.get());
    long end = System.nanoTime();
    liveUntilNanos = end + Math.max(MIN_PAUSE_NANOS, (end - start) * COLLECTION_SHARE);
    return liveInWorlds;
  }

  /** The refusal of something that there is no room for. */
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

    /** Without the newest objects, nearly all of which are garbage. */
    static long used() {
      Runtime runtime = Runtime.getRuntime();
      long sum = 0;
      for (MemoryPoolMXBean pool : LASTING) {
        MemoryUsage usage = pool.getUsage();
        long size = usage.getMax();
        // Once a fixed old generation is full, what is alive stays among the new.
        if (size > runtime.maxMemory() / 2 && usage.getUsed() > size / 10 * 9) {
          return runtime.totalMemory() - runtime.freeMemory();
        }
        sum += usage.getUsed();
      }
      return sum;
    }
  }
}
