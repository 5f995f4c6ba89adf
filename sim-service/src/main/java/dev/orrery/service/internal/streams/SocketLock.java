package dev.orrery.service.internal.streams;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A thread-local through which the web server passes a socket's lock to a stream. The server holds
 * that lock whenever it works on the socket, so a stream that also takes it cannot race with the
 * server.
 */
public final class SocketLock {
  private static final ThreadLocal<@Nullable Lock> CURRENT = new ThreadLocal<>();

  private SocketLock() {}

  /**
   * Sets the lock of the socket that this thread is about to serve. Pass null when the thread is
   * done.
   */
  public static void set(@Nullable Lock lock) {
    CURRENT.set(lock);
  }

  /**
   * Returns the lock of the socket that this thread is serving, or a new lock if the server has not
   * set one.
   */
  static Lock current() {
    Lock lock = CURRENT.get();
    return lock == null ? new ReentrantLock() : lock;
  }
}
