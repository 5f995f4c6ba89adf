package dev.orrery.spec.internal.memory;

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
import java.util.function.LongSupplier;

/**
 * How much of the heap worlds may fill. It has two marks: at the limit worlds may grow no more, and
 * at the brink, halfway from there to the end, work that holds much memory is cut short.
 *
 * <p>What is in use includes garbage, so only a collection can confirm that a mark is passed.
 */
public final class Heap {
  /** Never refuses. A replay needs that, as it must do again whatever was once allowed. */
  public static final Heap UNLIMITED = new Heap(Long.MAX_VALUE, Long.MAX_VALUE, () -> 0, () -> {});

  private static final long MIN_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  /** Collections may take one part in this many of the time. */
  private static final int COLLECTION_SHARE = 5;

  private final long limit;
  private final long brink;
  private final LongSupplier used;
  private final Runnable collect;

  /** For each large world, the room that a copy of it needs. A deleted one drops out by itself. */
  private final Map<Growth, Long> spares = Collections.synchronizedMap(new WeakHashMap<>());

  private long live;
  private volatile long collections;
  private volatile long liveUntilNanos = System.nanoTime();

  /** A heap of this size, whose use is read and collected so. */
  public Heap(long limit, long size, LongSupplier used, Runnable collect) {
    this.limit = limit;
    this.brink = limit + (size - limit) / 2;
    this.used = used;
    this.collect = collect;
  }

  /** The heap of this process, of which so many bytes may be in use. */
  public static Heap limitedTo(long bytes) {
    return new Heap(bytes, Runtime.getRuntime().maxMemory(), Pools::used, System::gc);
  }

  /** Keeps this much room free, so that the world can be saved and loaded whatever others take. */
  void keepSpare(Growth world, long bytes) {
    spares.put(world, bytes);
  }

  /** Copies are made one after another, so the largest decides. */
  private long orSpare(long bytes) {
    synchronized (spares) {
      return spares.values().stream().reduce(bytes, Math::max);
    }
  }

  /** Whether so much more might pass the limit. This is quick, and never wrongly says no. */
  boolean mayLack(long bytes) {
    return used.getAsLong() > limit - orSpare(bytes);
  }

  /** Whether so much more would pass the limit. */
  boolean lacks(long bytes) {
    long wanted = orSpare(bytes);
    // The collection may have shown that the largest world is gone.
    return passes(limit, wanted) && (orSpare(bytes) == wanted || passes(limit, orSpare(bytes)));
  }

  /** Whether so much more would pass the brink. */
  public boolean isAtBrink(long bytes) {
    return passes(brink, bytes);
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

  private boolean passes(long mark, long bytes) {
    if (used.getAsLong() <= mark - bytes) {
      return false;
    }
    synchronized (this) {
      long start = System.nanoTime();
      // The last collection's word stands for a while, except against signs of the brink.
      boolean stands = live > mark - bytes || used.getAsLong() <= brink - bytes;
      if (start - liveUntilNanos >= 0 || !stands || used.getAsLong() < live) {
        collect.run();
        collections++;
        live = used.getAsLong();
        long end = System.nanoTime();
        liveUntilNanos = end + Math.max(MIN_PAUSE_NANOS, (end - start) * COLLECTION_SHARE);
      }
      return live > mark - bytes;
    }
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
