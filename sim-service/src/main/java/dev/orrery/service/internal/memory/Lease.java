package dev.orrery.service.internal.memory;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The share of the {@link MemoryAccount} that one request, stream or cache holds. A lease only
 * counts bytes, and allocates nothing. One thread at a time may resize it, and any thread may close
 * it.
 */
public final class Lease implements AutoCloseable {
  /** An estimate of the memory that the web server holds for an open request. */
  public static final long CONNECTION_BYTES = 100 << 10;

  private static final long WAIT_NANOS = TimeUnit.SECONDS.toNanos(1);

  final @Nullable Runnable drop;
  private final MemoryAccount account;
  private volatile long bytes;
  private volatile long reserved;

  // The account writes these fields under its lock, except that close() sets closed.
  volatile long counted;
  long charged;
  volatile boolean closed;
  volatile boolean wasCounted;

  Lease(MemoryAccount account, @Nullable Runnable drop) {
    this.account = account;
    this.drop = drop;
  }

  /** Whether the lease is closed, because its request has ended or was cancelled. */
  public boolean isClosed() {
    return closed;
  }

  /** Returns the current size of the lease. */
  public long bytes() {
    return bytes;
  }

  /**
   * Changes the size of the lease, if the account has room.
   *
   * @throws NoRoomException if other leases hold too much at the moment
   * @throws WorldException if the size is more than the account could ever grant
   */
  public void resize(long wanted) {
    if (wanted <= Math.max(bytes, MemoryAccount.NEGLIGIBLE_BYTES)) {
      record(wanted);
    } else if (account.tryResize(this, wanted, reserved)) {
      bytes = wanted;
    } else {
      throw noRoom();
    }
  }

  /** Sets the size unconditionally, for memory that is already allocated. This may evict caches. */
  public void record(long held) {
    long before = bytes;
    bytes = held;
    if (held != before && Math.max(held, before) > MemoryAccount.NEGLIGIBLE_BYTES) {
      account.record(this, held, reserved);
      if (held > before) {
        account.trimCaches();
      }
    }
  }

  /**
   * Reserves additional bytes that the request may need later, and waits up to a second for them. A
   * reservation is only an estimate, so it is withheld from other requests but not subtracted from
   * heap usage when worlds are measured.
   */
  public void reserve(long wanted) throws InterruptedException {
    long size = Math.min(wanted, account.capacity());
    long deadline = System.nanoTime() + WAIT_NANOS;
    while (!account.tryResize(this, bytes, size)) {
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        throw noRoom();
      }
      account.awaitRoom(left);
    }
    reserved = size;
  }

  private static NoRoomException noRoom() {
    return new NoRoomException(
        "Other requests hold the memory that this one needs. Try again shortly, or ask for less.");
  }

  /** Returns all bytes to the account. Later changes of size are not counted. */
  @Override
  public void close() {
    closed = true;
    // Both flags are volatile, so a concurrent resize either is seen here or sees that the lease is
    // closed.
    if (wasCounted) {
      account.record(this, 0, 0);
    }
  }
}
