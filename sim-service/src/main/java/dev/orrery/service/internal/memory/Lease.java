package dev.orrery.service.internal.memory;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What one request, stream or cache holds of the {@link MemoryAccount}. One thread at a time may
 * resize it, and any may close it.
 */
public final class Lease implements AutoCloseable {
  /** About what the web server keeps for a request that stays open. */
  public static final long CONNECTION_BYTES = 100 << 10;

  private static final long WAIT_NANOS = TimeUnit.SECONDS.toNanos(1);

  final @Nullable Runnable drop;
  private final MemoryAccount account;
  private volatile long bytes;
  private volatile long reserved;

  // The account keeps these, under its lock.
  volatile long counted;
  long charged;
  volatile boolean closed;
  volatile boolean wasCounted;

  Lease(MemoryAccount account, @Nullable Runnable drop) {
    this.account = account;
    this.drop = drop;
  }

  /** Whether its request has ended, or has been given up. */
  public boolean isClosed() {
    return closed;
  }

  /** How many bytes it is for. */
  public long bytes() {
    return bytes;
  }

  /**
   * Has it hold this many bytes from now on.
   *
   * @throws NoRoomException if others hold too much just now
   * @throws WorldException if the account could never have room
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

  /** Notes that it holds this many bytes, which cannot be refused any more. */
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
   * Keeps other requests from so many more bytes, which this one may come to need. It waits for
   * them for a moment. As they are only a guess, they do not count as leased when worlds are
   * measured.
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

  /** Gives all back. Nothing that it is told afterwards is counted. */
  @Override
  public void close() {
    closed = true;
    // A resize on another thread either is seen here, or sees that it is closed.
    if (wasCounted) {
      account.record(this, 0, 0);
    }
  }
}
