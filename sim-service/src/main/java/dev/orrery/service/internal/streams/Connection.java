package dev.orrery.service.internal.streams;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * A response that stays open and is written without blocking. It asks its source for bytes only
 * while the socket takes them, so a stalled client holds one piece at most.
 *
 * <p>All writing happens in {@link #pump}, of which one runs at a time. It holds the {@link
 * SocketLock}, and so does whatever ends the response. The server reuses the response's objects as
 * soon as it has told of the end, so no write may still be under way then.
 */
public final class Connection implements WriteListener, AsyncListener {
  /** After this much in one go, other connections get their turn. */
  private static final int TURN_BYTES = 256 * 1024;

  /**
   * Writes never block, so the lock is held for long only by a later request on the same socket.
   */
  private static final long MAX_WAIT_SECONDS = 2;

  /** Gives a connection its bytes. Its methods are called one at a time. */
  public interface Source {
    /** The next bytes; null if there are none for now. The head may be set before the first. */
    @Nullable ByteBuffer next(HttpServletResponse response);

    /** Whether there will be no more bytes. */
    boolean isFinished();

    /** The connection is gone. This is the last call. */
    void release();
  }

  private final AsyncContext async;
  private final HttpServletResponse response;
  private final ServletOutputStream out;
  private final Executor executor;
  private final Source source;
  private final AtomicInteger wakes = new AtomicInteger();
  private final AtomicBoolean ended = new AtomicBoolean();
  private final Lock inUse = SocketLock.current();
  private volatile boolean writable;
  private boolean unflushed;
  private boolean released;

  Connection(HttpServletRequest request, Executor executor, Source source) throws IOException {
    this.async = request.startAsync();
    this.response = (HttpServletResponse) async.getResponse();
    this.out = response.getOutputStream();
    this.executor = executor;
    this.source = source;
  }

  /** Must be called on the request's thread. Writing begins once that has left the servlet. */
  public void start() {
    async.setTimeout(0);
    async.addListener(this);
    out.setWriteListener(this);
  }

  /** There may be more to send. This never blocks. */
  public void wake() {
    if (wakes.getAndIncrement() == 0) {
      executor.execute(this::pump);
    }
  }

  /** Ends the response, whatever is still unsent. */
  public void end() {
    end(true);
  }

  private void end(boolean complete) {
    boolean locked = !ended.get() && tryLock();
    try {
      if (!ended.getAndSet(true) && complete) {
        async.complete();
      }
    } catch (IllegalStateException alreadyEnded) {
      // The container found the client gone at the same moment.
    } finally {
      if (locked) {
        inUse.unlock();
      }
    }
    wake();
  }

  private boolean tryLock() {
    try {
      return inUse.tryLock(MAX_WAIT_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private void pump() {
    int seen = wakes.get();
    boolean more = writable && !ended.get() && writeLocked();
    if (ended.get() && !released) {
      released = true;
      source.release();
    }
    if (more || wakes.addAndGet(-seen) > 0) {
      executor.execute(this::pump);
    }
  }

  /** Tells whether to try again at once. */
  private boolean writeLocked() {
    if (!tryLock()) {
      return true;
    }
    try {
      return write();
    } catch (IOException | RuntimeException | OutOfMemoryError gone) {
      // A container may throw anything at a response that it has begun to take down.
      end();
      return false;
    } finally {
      inUse.unlock();
    }
  }

  /** Writes while the socket takes bytes, and tells whether it stopped only to give way. */
  private boolean write() throws IOException {
    for (int written = 0; !ended.get() && out.isReady(); ) {
      if (written >= TURN_BYTES) {
        return true;
      }
      ByteBuffer bytes = source.next(response);
      if (bytes != null) {
        out.write(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
        written += bytes.remaining();
        unflushed = true;
      } else if (unflushed) {
        unflushed = false;
        out.flush();
      } else {
        if (source.isFinished()) {
          end();
        }
        break;
      }
    }
    return false;
  }

  @Override
  public void onWritePossible() {
    writable = true;
    wake();
  }

  @Override
  public void onError(Throwable failure) {
    end();
  }

  @Override
  public void onError(AsyncEvent event) {
    end();
  }

  @Override
  public void onTimeout(AsyncEvent event) {
    end();
  }

  @Override
  public void onComplete(AsyncEvent event) {
    end(false);
  }

  @Override
  public void onStartAsync(AsyncEvent event) {}
}
