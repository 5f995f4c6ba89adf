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
 * A long-lived HTTP response that is written with non-blocking servlet I/O. It applies backpressure
 * by pulling bytes from its {@link Source} only while the socket is writable, so a stalled client
 * holds at most one piece.
 *
 * <p>All writing happens in {@link #pump}, which runs on the stream executor and never on two
 * threads at once. Both writing and ending the response hold the {@link SocketLock}. The server
 * recycles the response's objects as soon as it has reported the end, so no write may still be in
 * progress then.
 */
public final class Connection implements WriteListener, AsyncListener {
  /** After writing this many bytes, the pump yields its thread to other connections. */
  private static final int TURN_BYTES = 256 * 1024;

  /**
   * How long to wait for the socket's lock. Writes never block, so only a later request on the same
   * socket can hold it for long.
   */
  private static final long MAX_WAIT_SECONDS = 2;

  /** Supplies the bytes that a connection writes. Its methods are never called concurrently. */
  public interface Source {
    /**
     * Returns the next bytes, or null if there are none yet. The source may set the status and
     * headers before it returns its first bytes.
     */
    @Nullable ByteBuffer next(HttpServletResponse response);

    /** Whether there will be no more bytes. */
    boolean isFinished();

    /** Releases the source's resources after the connection has ended. No other call follows. */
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

  /**
   * Starts the connection. This must be called on the request's thread, and writing begins once
   * that thread has left the servlet.
   */
  public void start() {
    async.setTimeout(0);
    async.addListener(this);
    out.setWriteListener(this);
  }

  /** Signals that the source may have more to send. This never blocks. */
  public void wake() {
    if (wakes.getAndIncrement() == 0) {
      executor.execute(this::pump);
    }
  }

  /** Ends the response, even if the source has more to send. */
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
      // The container detected a disconnect at the same moment.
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

  /** Writes under the socket's lock, and returns whether the pump should run again immediately. */
  private boolean writeLocked() {
    if (!tryLock()) {
      return true;
    }
    try {
      return write();
    } catch (IOException | RuntimeException | OutOfMemoryError gone) {
      // A container may throw any exception from a response that it has started to close.
      end();
      return false;
    } finally {
      inUse.unlock();
    }
  }

  /**
   * Writes while the socket is writable. Returns true if it stopped only to yield to other
   * connections.
   */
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
