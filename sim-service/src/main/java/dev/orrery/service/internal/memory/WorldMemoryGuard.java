package dev.orrery.service.internal.memory;

import dev.orrery.ecs.World;
import dev.orrery.spec.internal.model.MemoryGuard;
import dev.orrery.spec.internal.model.Simulation;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Stops one world from growing once the heap is full. A world that keeps its size is not to blame
 * for a full heap, and goes on.
 *
 * <p>While the heap has room, a look costs one reading of it. When it may not, the world is
 * measured and that size is noted. Only if the world then outgrows it does a collection settle the
 * matter. There must also be room for a copy of its arrays, which a snapshot or a growing table
 * needs.
 */
public final class WorldMemoryGuard implements MemoryGuard {
  private static final long MIN_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  /** Looks may take one part in this many of the time. */
  private static final int LOOK_SHARE = 10;

  // A population may swing by this much without counting as grown.
  private static final long SLACK_BYTES = 1 << 18;
  private static final int SLACK_SHARE = 16;

  private static final long UNNOTED = -1;

  private final World world;
  private final Heap heap;
  private final Supplier<Object> definitions;
  private boolean suspended;
  private boolean refusing;

  /** The lease of the read that is running, what it held before, and the indexes made for it. */
  private @Nullable Lease reader;

  private long readersOwnBytes;
  private long newIndexBytes;

  /** The indexes that reads have left behind. */
  private long indexBytes;

  private long noted = UNNOTED;
  private long lookDueNanos = System.nanoTime();
  private long copyDueNanos = System.nanoTime();
  private int entitiesAtLook;
  private int entitiesAtClaim;
  private long widestEntity;
  private long widestVersion = -1;

  /** Watches a world, with its definitions as a plain tree. */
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
   * About the bytes that it takes to load the world. Its snapshot has arrays of its own meanwhile.
   */
  public long bytesToLoad() {
    WorldSize size = measure();
    return size.total() + size.arrays();
  }

  /** Answers a read, whose work draws on a lease and not on the room of worlds. */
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

  /** About the bytes of the indexes that reads have made since they were last dropped. */
  public long indexBytes() {
    return indexBytes;
  }

  /** The world's indexes have been dropped. */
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
   * While it is suspended, nothing is refused. A replay must do again whatever was once allowed.
   */
  public void suspend(boolean on) {
    suspended = on;
    claimSpare();
  }

  /** Refuses a new world that does not fit. */
  public void checkNew() {
    if (mayLackRoom() && heap.lacks(spareFor(world.access().arrayBytes()))) {
      throw heap.refuse("another world");
    }
  }

  /** Whether a snapshot that can wait should be taken now. A no stands for a second. */
  public boolean hasRoomForCopy() {
    if (System.nanoTime() - copyDueNanos < 0) {
      return false;
    }
    boolean room = !mayLackRoom() || !heap.isAtBrink(world.access().arrayBytes());
    copyDueNanos = System.nanoTime() + (room ? 0 : TimeUnit.SECONDS.toNanos(1));
    return room;
  }

  /** Refuses the next tick of a world that has grown too far. Once resumed, it may tick again. */
  @Override
  public void beforeTick() {
    if (isLookDue() && hasOutgrown()) {
      noted = measure().total();
      throw heap.refuse("this world to grow");
    }
  }

  /** Refuses to go on with many spawns. */
  @Override
  public void afterSpawns() {
    if (world.getEntityCount() - entitiesAtLook >= SPAWNS_PER_BATCH && hasOutgrown()) {
      refusing = true;
      throw heap.refuse("so many entities");
    }
  }

  /**
   * Does a write, which must be atomic, and refuses it if the world has grown too far. From then on
   * each write is measured by itself, so that those which free memory pass.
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

  /** Follows a write, done or undone. */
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
    // Thousands of small worlds could each take their slack, so at the brink there is none.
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

  /** A table grows by half, and its old arrays live until the new ones are filled. */
  private static long spareFor(long arrays) {
    return arrays + arrays / 2;
  }

  private WorldSize measure() {
    return WorldSize.of(world, definitions.get());
  }
}
