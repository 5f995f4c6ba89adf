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
 * Detects that a client has disconnected while its request is still being processed. The web server
 * does not check such a connection by itself, so this class polls it from a stream thread.
 */
public final class DisconnectDetector {
  private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final Streams streams;

  public DisconnectDetector(Streams streams) {
    this.streams = streams;
  }

  /**
   * Closes a request's lease if its client disconnects before the work is done. The request must
   * have no body.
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
     * Checks the connection once. It holds the socket's lock, so that the server cannot end the
     * request and recycle its objects meanwhile.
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

    /**
     * Returns whether the client has disconnected. With a read listener set, Tomcat polls the
     * socket and reports end-of-stream as available input.
     */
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
