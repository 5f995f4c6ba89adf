package dev.orrery.service.internal.history;

import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.memory.MemoryAccount;
import dev.orrery.service.internal.memory.WorldMemoryGuard;
import dev.orrery.spec.internal.model.SavedWorld;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/**
 * A cache that speeds up repeated reads of one world's past. It keeps the most recent {@link
 * Playback}, so that the next read can continue from there, and keyframes, which are in-memory
 * snapshots taken at regular ticks during replays.
 *
 * <p>The cache is thread-safe. Its memory is charged to the {@link MemoryAccount}, which clears it
 * when memory runs short.
 */
final class PastCache implements AutoCloseable {
  private static final int FIRST_SPACING = 128;
  private static final int ACCOUNT_SHARE = 8;

  /** An in-memory snapshot taken right after a tick, before any write that followed it. */
  record Keyframe(SavedWorld saved, Playback.Position position, long bytes) {}

  private final Lease lease;
  private final long maxBytes;
  private final NavigableMap<Long, Keyframe> keyframes = new TreeMap<>();
  private long spacing = FIRST_SPACING;
  private @Nullable Playback resting;
  private long restingBytes;

  PastCache(MemoryAccount account) {
    this.lease = account.openCache(() -> ForkJoinPool.commonPool().execute(this::clear));
    this.maxBytes = account.capacity() / ACCOUNT_SHARE;
  }

  /** The latest keyframe up to a tick, or null. */
  synchronized @Nullable Keyframe keyframe(long tick) {
    Map.Entry<Long, Keyframe> found = keyframes.floorEntry(tick);
    return found == null ? null : found.getValue();
  }

  /**
   * Removes and returns the cached playback if it is at or after a position and not past a tick.
   * Otherwise returns null.
   */
  synchronized @Nullable Playback take(Playback.Position earliest, long tick) {
    Playback copy = resting;
    if (copy == null || copy.position().compareTo(earliest) < 0 || copy.position().tick() > tick) {
      return null;
    }
    resting = null;
    restingBytes = 0;
    recount();
    return copy;
  }

  synchronized void rest(Playback copy) {
    resting = copy;
    restingBytes = WorldMemoryGuard.of(copy.simulation()).bytesToLoad();
    recount();
  }

  /**
   * Takes a keyframe of a playback that has just ticked, if one is due. When the keyframes exceed
   * their memory budget, the spacing doubles and every other one is dropped.
   */
  synchronized void offer(Playback copy) {
    long tick = copy.simulation().world().getTick();
    if (tick % spacing == 0 && !keyframes.containsKey(tick)) {
      long bytes = WorldMemoryGuard.of(copy.simulation()).bytesToLoad();
      if (bytes <= maxBytes) {
        keyframes.put(
            tick,
            new Keyframe(SavedWorld.withoutSamples(copy.simulation()), copy.position(), bytes));
      }
      while (keyframeBytes() > maxBytes) {
        spacing *= 2;
        keyframes.keySet().removeIf(kept -> kept % spacing != 0);
      }
      recount();
    }
  }

  /** Drops the keyframes that are older than the world's retained history. */
  synchronized void dropBefore(Playback.Position oldest) {
    keyframes.values().removeIf(keyframe -> keyframe.position.compareTo(oldest) < 0);
  }

  private long keyframeBytes() {
    return keyframes.values().stream().mapToLong(Keyframe::bytes).sum();
  }

  private void recount() {
    lease.record(keyframeBytes() + restingBytes);
  }

  private synchronized void clear() {
    keyframes.clear();
    resting = null;
    restingBytes = 0;
    recount();
  }

  @Override
  public void close() {
    lease.close();
    clear();
  }
}
