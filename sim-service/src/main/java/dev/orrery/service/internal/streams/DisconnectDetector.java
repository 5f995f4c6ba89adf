package dev.orrery.service.internal.streams;

import dev.orrery.service.internal.http.RequestBudget;
import dev.orrery.service.internal.memory.Lease;
import jakarta.servlet.ReadListener;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;

/**
 * Notices a client that leaves while its request is still being worked on. A web server does not
 * look at such a connection by itself.
 */
public final class DisconnectDetector {
  private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final Streams streams;

  public DisconnectDetector(Streams streams) {
    this.streams = streams;
  }

  /**
   * Closes a request's lease if its client leaves before the work is done. The request must have no
   * body.
   */
  public <T> CompletableFuture<T> watch(HttpServletRequest request, CompletableFuture<T> work) {
    new Lookout(request, work).lookLater();
    return work;
  }

  private final class Lookout implements ReadListener {
    private final HttpServletRequest request;
    private final CompletableFuture<?> work;
    private final Lease lease;
    private final Lock socket = SocketLock.current();
    private boolean listening;

    Lookout(HttpServletRequest request, CompletableFuture<?> work) {
      this.request = request;
      this.work = work;
      this.lease = RequestBudget.leaseOf(request);
    }

    void lookLater() {
      var unused = streams.after(LOOK_NANOS, this::look);
    }

    /**
     * The server reuses a request's objects once it has ended, which it cannot while this holds the
     * socket.
     */
    private void look() {
      if (socket.tryLock()) {
        try {
          if (!work.isDone() && !lease.isClosed() && request.isAsyncStarted() && hasLeft()) {
            lease.close();
          }
        } catch (IOException | IllegalStateException cannotTell) {
          return;
        } finally {
          socket.unlock();
        }
      }
      if (!work.isDone() && !lease.isClosed()) {
        lookLater();
      }
    }

    /** With a listener set, Tomcat tries the socket, and counts its end as something to read. */
    private boolean hasLeft() throws IOException {
      if (!listening) {
        listening = true;
        request.getInputStream().setReadListener(this);
      }
      return request.getInputStream().available() > 0;
    }

    @Override
    public void onDataAvailable() {}

    @Override
    public void onAllDataRead() {}

    @Override
    public void onError(Throwable failure) {
      lease.close();
    }
  }
}
