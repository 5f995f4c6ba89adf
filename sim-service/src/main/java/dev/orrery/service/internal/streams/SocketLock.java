package dev.orrery.service.internal.streams;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * How a web server hands a stream the lock that it holds whenever it works on the stream's socket.
 */
public final class SocketLock {
  private static final ThreadLocal<@Nullable Lock> CURRENT = new ThreadLocal<>();

  private SocketLock() {}

  /** Names the lock of the socket that this thread is about to serve, or null once it is done. */
  public static void set(@Nullable Lock lock) {
    CURRENT.set(lock);
  }

  /**
   * The lock of the socket that this thread is serving, or a new one if the server has named none.
   */
  static Lock current() {
    Lock lock = CURRENT.get();
    return lock == null ? new ReentrantLock() : lock;
  }
}
