package dev.orrery.cluster.internal;

import dev.orrery.service.internal.http.RequestBudget;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.streams.Connection;
import dev.orrery.service.internal.streams.Streams;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.jetty.io.Content;
import org.jspecify.annotations.Nullable;

/**
 * Proxies an event stream from another node to a client. It applies backpressure by reading the
 * next chunk only after the previous one has been written.
 */
final class Relay implements Connection.Source {
  private final Content.Source upstream;
  private final Connection connection;
  private final Lease lease;
  private final AtomicBoolean demanding = new AtomicBoolean();
  private boolean ended;

  /** Takes over a request whose response headers are already set. */
  Relay(HttpServletRequest request, Streams streams, Content.Source upstream) throws IOException {
    this.upstream = upstream;
    this.lease = RequestBudget.leaseOf(request);
    this.connection = streams.connect(request, this);
  }

  /** Starts relaying. This must be called on the request's thread. */
  void start() {
    connection.start();
  }

  @Override
  public @Nullable ByteBuffer next(HttpServletResponse response) {
    if (ended || demanding.get()) {
      return null;
    }
    Content.Chunk chunk = upstream.read();
    if (chunk == null) {
      demanding.set(true);
      upstream.demand(
          () -> {
            demanding.set(false);
            connection.wake();
          });
      return null;
    }
    // After a failure, simply end the response. An SSE client discards an incomplete event and
    // reconnects.
    ended = chunk.isLast() || Content.Chunk.isFailure(chunk);
    ByteBuffer piece = ByteBuffer.allocate(chunk.remaining()).put(chunk.getByteBuffer()).flip();
    chunk.release();
    return piece;
  }

  @Override
  public boolean isFinished() {
    return ended;
  }

  @Override
  public void release() {
    lease.close();
    if (!ended) {
      upstream.fail(new CancellationException());
    }
  }
}
