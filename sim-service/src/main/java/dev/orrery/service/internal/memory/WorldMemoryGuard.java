package dev.orrery.service.internal.memory;

import dev.orrery.ecs.World;
import dev.orrery.spec.internal.model.MemoryGuard;
import dev.orrery.spec.internal.model.Simulation;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Stops one world from growing once the heap is full. A world whose size is stable is not the cause
 * of a full heap, and keeps running. The guard is not thread-safe: only the thread that is running
 * the world uses it.
 *
 * <p>Checks have three levels of cost. While the heap has room, a check only reads the heap usage.
 * When the heap may be full, the world is measured and its size becomes a baseline. Only if the
 * world then outgrows the baseline does a garbage collection decide whether to reject the growth.
 *
 * <p>The heap must also have room for a copy of the world's arrays, which a snapshot or a growing
 * archetype table needs.
 */
public final class WorldMemoryGuard implements MemoryGuard {
  private static final long MIN_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  /** The pause after a check is at least this many times as long as the check took. */
  private static final int LOOK_SHARE = 10;

  // A world may exceed its baseline by a fixed amount plus a fraction without counting as grown,
  // since populations fluctuate.
  private static final long SLACK_BYTES = 1 << 18;
  private static final int SLACK_SHARE = 16;

  private static final long UNNOTED = -1;

  private final World world;
  private final Heap heap;
  private final Supplier<Object> definitions;
  private boolean suspended;
  private boolean refusing;

  /**
   * The lease of the read in progress, or null. The next two fields are the lease's size before the
   * read, and the size of the indexes built for it.
   */
  private @Nullable Lease reader;

  private long readersOwnBytes;
  private long newIndexBytes;

  /** The size in bytes of the indexes that earlier reads have cached. */
  private long indexBytes;

  private long noted = UNNOTED;
  private long lookDueNanos = System.nanoTime();
  private long copyDueNanos = System.nanoTime();
  private int entitiesAtLook;
  private int entitiesAtClaim;
  private long widestEntity;
  private long widestVersion = -1;

  /**
   * Creates a guard for a world.
   *
   * @param definitions supplies the world's definitions as a tree of plain values, so that their
   *     size can be estimated
   */
  public WorldMemoryGuard(World world, Heap heap, Supplier<Object> definitions) {
    this.world = world;
    this.heap = heap;
    this.definitions = definitions;
  }

  /** The guard of a world that the service has made. */
  public static WorldMemoryGuard of(Simulation simulation) {
    return (WorldMemoryGuard) simulation.memory();
  }

  /**
   * Estimates the peak memory needed to load the world. Its arrays count twice, because the
   * snapshot holds a copy during the load.
   */
  public long bytesToLoad() {
    WorldSize size = measure();
    return size.total() + size.arrays();
  }

  /**
   * Runs a read, and charges its working memory to a lease instead of the worlds' share of the
   * heap.
   */
  public <T extends @Nullable Object> T read(Lease lease, Supplier<T> read) {
    reader = lease;
    readersOwnBytes = lease.bytes();
    try {
      return read.get();
    } finally {
      reader = null;
      indexBytes += newIndexBytes;
      newIndexBytes = 0;
      lease.record(readersOwnBytes);
    }
  }

  /** Estimates the size of the indexes that reads have built since indexes were last dropped. */
  public long indexBytes() {
    return indexBytes;
  }

  /** Resets the count of index bytes, after the world's indexes have been dropped. */
  public void forgetIndexes() {
    indexBytes = 0;
  }

  @Override
  public void beforeHolding(long bytes) {
    if (reader != null) {
      reader.resize(Math.max(reader.bytes(), readersOwnBytes + newIndexBytes + bytes));
    } else if (!suspended && heap.isAtBrink(bytes)) {
      throw heap.refuse("the lists, strings and effects of this run");
    }
  }

  @Override
  public void beforeIndexing(long bytes) {
    if (reader != null) {
      reader.resize(reader.bytes() + bytes);
      newIndexBytes += bytes;
    }
  }

  /**
   * Turns the limits on growth off or on. They are off during a replay, which must repeat whatever
   * was allowed originally.
   */
  public void suspend(boolean on) {
    suspended = on;
    claimSpare();
  }

  /** Throws if this newly built world does not fit in the heap. */
  public void checkNew() {
    if (mayLackRoom() && heap.lacks(spareFor(world.access().arrayBytes()))) {
      throw heap.refuse("another world");
    }
  }

  /**
   * Whether there is memory now for a snapshot that could be postponed. A negative answer is cached
   * for a second.
   */
  public boolean hasRoomForCopy() {
    if (System.nanoTime() - copyDueNanos < 0) {
      return false;
    }
    boolean room = !mayLackRoom() || !heap.isAtBrink(world.access().arrayBytes());
    copyDueNanos = System.nanoTime() + (room ? 0 : TimeUnit.SECONDS.toNanos(1));
    return room;
  }

  /**
   * Rejects the next tick of a world that has grown too much. The baseline is reset, so the world
   * can tick again once it is resumed.
   */
  @Override
  public void beforeTick() {
    if (isLookDue() && hasOutgrown()) {
      noted = measure().total();
      throw heap.refuse("this world to grow");
    }
  }

  /** Aborts a large series of spawns if the world has grown too much. */
  @Override
  public void afterSpawns() {
    if (world.getEntityCount() - entitiesAtLook >= SPAWNS_PER_BATCH && hasOutgrown()) {
      refusing = true;
      throw heap.refuse("so many entities");
    }
  }

  /**
   * Runs a write, and throws if the world has grown too much. The write must be atomic, so that it
   * is rolled back. After one rejection each write is measured individually, so that those that
   * free memory still succeed.
   */
  @Override
  public <T> T write(Supplier<T> write) {
    refusing &= mayLackRoom();
    long before = refusing ? measure().total() : UNNOTED;
    T result = write.get();
    if (before == UNNOTED) {
      refusing = isLookDue() && hasOutgrown();
    } else {
      WorldSize after = measure();
      if (after.total() <= before) {
        noted = Math.max(noted, after.total());
        return result;
      }
      refusing = heap.lacks(spareFor(after.arrays()));
    }
    if (refusing) {
      throw heap.refuse("this write");
    }
    return result;
  }

  /** Updates the bookkeeping after a write, whether it was applied or rolled back. */
  @Override
  public void afterWrite() {
    entitiesAtLook = Math.min(entitiesAtLook, world.getEntityCount());
    claimSpare();
  }

  private boolean isLookDue() {
    return System.nanoTime() - lookDueNanos >= 0
        || world.getEntityCount() - entitiesAtLook >= SPAWNS_PER_BATCH;
  }

  private boolean hasOutgrown() {
    long start = System.nanoTime();
    entitiesAtLook = world.getEntityCount();
    WorldSize size = mayLackRoom() ? measure() : null;
    long end = System.nanoTime();
    lookDueNanos = end + Math.max(MIN_PAUSE_NANOS, (end - start) * LOOK_SHARE);
    if (size == null || !heap.mayLack(spareFor(size.arrays()))) {
      noted = UNNOTED;
      return false;
    }
    if (noted == UNNOTED || size.total() < noted / 2) {
      noted = size.total();
    }
    // Thousands of small worlds could each use their slack, so none is allowed at the brink.
    return size.total() > noted + SLACK_BYTES + noted / SLACK_SHARE
        ? heap.lacks(spareFor(size.arrays()))
        : size.total() > noted && heap.isAtBrink(0);
  }

  private boolean mayLackRoom() {
    long version = world.access().componentsVersion();
    if (version != widestVersion) {
      widestEntity = world.access().widestEntityBytes();
      widestVersion = version;
    }
    claimSpare();
    return !suspended && heap.mayLack(spareFor(widestEntity * world.getEntityCount()));
  }

  private void claimSpare() {
    if (Math.abs(world.getEntityCount() - entitiesAtClaim) >= SPAWNS_PER_BATCH) {
      entitiesAtClaim = world.getEntityCount();
      heap.keepSpare(this, spareFor(world.access().arrayBytes()));
    }
  }

  /**
   * Returns the headroom that arrays of this size need. A table grows by half, and its old arrays
   * stay live until the new ones are filled.
   */
  private static long spareFor(long arrays) {
    return arrays + arrays / 2;
  }

  private WorldSize measure() {
    return WorldSize.of(world, definitions.get());
  }
}
