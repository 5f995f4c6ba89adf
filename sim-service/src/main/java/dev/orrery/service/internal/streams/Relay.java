package dev.orrery.service.internal.streams;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Passes on a stream from another node. It takes the next piece only when the last has left. */
public final class Relay implements Flow.Subscriber<List<ByteBuffer>> {
  private final Connection connection;
  private final Runnable onEnd;
  private final Queue<ByteBuffer> pieces = new ConcurrentLinkedQueue<>();
  private final CompletableFuture<Flow.Subscription> upstream = new CompletableFuture<>();
  private volatile boolean ended;

  /**
   * Takes over a request whose response has its head.
   *
   * @param onEnd runs once, when either side has gone
   */
  public Relay(HttpServletRequest request, Streams streams, Runnable onEnd) throws IOException {
    this.onEnd = onEnd;
    this.connection = new Connection(request, streams.executor, new Source());
  }

  /** Begins. This must be called on the request's thread. */
  public void start(Flow.Publisher<List<ByteBuffer>> stream) {
    connection.start();
    stream.subscribe(this);
  }

  /** Ends the response now. A client drops an event that is cut short, and resumes before it. */
  public void end() {
    connection.end();
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    upstream.complete(subscription);
    subscription.request(1);
  }

  @Override
  public void onNext(List<ByteBuffer> buffers) {
    ByteBuffer piece = ByteBuffer.allocate(buffers.stream().mapToInt(ByteBuffer::remaining).sum());
    buffers.forEach(piece::put);
    pieces.add(piece.flip());
    connection.wake();
  }

  @Override
  public void onError(Throwable failure) {
    onComplete();
  }

  @Override
  public void onComplete() {
    ended = true;
    connection.wake();
  }

  private final class Source implements Connection.Source {
    @Override
    public @Nullable ByteBuffer next(HttpServletResponse response) {
      ByteBuffer piece = pieces.poll();
      if (piece != null) {
        upstream.join().request(1);
      }
      return piece;
    }

    @Override
    public boolean isFinished() {
      return ended && pieces.isEmpty();
    }

    @Override
    public void release() {
      var unused = upstream.thenAccept(Flow.Subscription::cancel);
      onEnd.run();
    }
  }
}
