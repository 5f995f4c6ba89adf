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

/** Passes on a stream from another node. It takes the next piece only when the last has left. */
final class Relay implements Connection.Source {
  private final Content.Source upstream;
  private final Connection connection;
  private final Lease lease;
  private final AtomicBoolean demanding = new AtomicBoolean();
  private boolean ended;

  /** Takes over a request whose response has its head. */
  Relay(HttpServletRequest request, Streams streams, Content.Source upstream) throws IOException {
    this.upstream = upstream;
    this.lease = RequestBudget.leaseOf(request);
    this.connection = streams.connect(request, this);
  }

  /** Begins. This must be called on the request's thread. */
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
    // After a failure the response just ends. A client drops an event that is cut short, and
    // resumes.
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
