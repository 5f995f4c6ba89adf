package dev.orrery.service.internal.memory;

import dev.orrery.spec.internal.model.Simulation;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * Runs the reads of one world, and charges the indexes and scan results that they cache to the
 * {@link MemoryAccount}. The account may evict those caches when memory is short.
 */
public final class ReadCaches implements AutoCloseable {
  private final Simulation simulation;
  private final WorldMemoryGuard guard;
  private final Lease lease;

  /**
   * Creates the accounting for a world's caches. Only the world's turn may use it.
   *
   * @param onTurn runs a task in a later turn of the world
   */
  public ReadCaches(Simulation simulation, MemoryAccount account, Executor onTurn) {
    this.simulation = simulation;
    this.guard = WorldMemoryGuard.of(simulation);
    this.lease = account.openCache(() -> onTurn.execute(this::drop));
  }

  /** Runs a read, and charges its result to the reader's lease. */
  public <T> T read(Lease reader, Supplier<T> read, ToLongFunction<T> size) {
    T result;
    try {
      result = guard.read(reader, read);
    } finally {
      recount();
    }
    reader.resize(reader.bytes() + size.applyAsLong(result));
    return result;
  }

  /**
   * Updates the lease to the current size of the caches. A tick or a write empties the cache of
   * scans.
   */
  public void recount() {
    lease.record(guard.indexBytes() + simulation.scans().bytes());
  }

  private void drop() {
    simulation.dropCaches();
    guard.forgetIndexes();
    recount();
  }

  @Override
  public void close() {
    lease.close();
  }
}
