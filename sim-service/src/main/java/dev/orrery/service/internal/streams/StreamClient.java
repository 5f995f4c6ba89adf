package dev.orrery.service.internal.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.http.RequestBudget;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.worlds.RunningWorld;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * The base class for the server side of one open Server-Sent Events stream, whether of events,
 * frames or a player's views. It handles the response headers, heartbeats, compression and
 * shutdown. Subclasses supply the events through {@link #nextEvents}, which the {@link Connection}
 * calls on one stream thread at a time.
 */
public abstract class StreamClient implements Connection.Source {
  private static final byte[] HEARTBEAT = ": keep-alive\n\n".getBytes(UTF_8);

  protected final Streams streams;
  protected final RunningWorld world;
  final EventFeeds feeds;

  /**
   * Accounts for the memory of the connection, and of the initial state or frame that is being
   * sent.
   */
  protected final Lease lease;

  private final Connection connection;
  private boolean mayCompress;

  // Only Connection.pump uses these fields, and it runs on one thread at a time.
  private boolean begun;
  private @Nullable Compressor compressor;
  private boolean finished;

  private volatile long lastSentNanos = System.nanoTime();
  private volatile boolean heartbeatDue;
  private volatile boolean shuttingDown;

  protected StreamClient(Streams streams, RunningWorld world, HttpServletRequest request)
      throws IOException {
    this.streams = streams;
    this.world = world;
    this.lease = RequestBudget.leaseOf(request);
    this.feeds = world.listener(EventFeeds.class);
    this.connection = streams.connect(request, this);
  }

  /** Requests the stream's first content from the world. */
  protected abstract void open();

  /** Returns the next encoded events, or null if there are none yet. */
  protected abstract @Nullable ByteBuffer nextEvents(HttpServletResponse response);

  /** Releases the subclass's resources after the connection has ended. */
  protected abstract void letGo();

  final void start() {
    feeds.add(this);
    open();
    connection.start();
  }

  /** Signals that there may be something to send. This never blocks. */
  public final void wake() {
    connection.wake();
  }

  /** Wakes this stream when the future completes, and returns the same future. */
  protected final <T> CompletableFuture<T> wakeAfter(CompletableFuture<T> work) {
    var unused = work.whenComplete((result, failure) -> wake());
    return work;
  }

  /**
   * Sends a heartbeat comment if nothing was sent since the given {@code System.nanoTime()}. The
   * write also reveals whether the client has disconnected.
   */
  public final void beatIfQuietSince(long nanos) {
    if (lastSentNanos - nanos < 0) {
      heartbeatDue = true;
      wake();
    }
  }

  /** Ends the stream with a {@code closed} event, skipping any events that are still unsent. */
  final void shutDown() {
    shuttingDown = true;
    wake();
  }

  /** Ends the response at once. */
  protected final void cutOff() {
    connection.end();
  }

  @Override
  public final boolean isFinished() {
    return finished;
  }

  @Override
  public final @Nullable ByteBuffer next(HttpServletResponse response) {
    ByteBuffer bytes =
        finished ? null : shuttingDown && begun ? close("shutdown") : nextEvents(response);
    if (bytes == null && heartbeatDue && begun && !finished) {
      bytes = ByteBuffer.wrap(HEARTBEAT);
    }
    if (bytes != null) {
      heartbeatDue = false;
      lastSentNanos = System.nanoTime();
    }
    return bytes == null || compressor == null ? bytes : compressor.compress(bytes, finished);
  }

  /** Returns why the world was closed, or null if it is still open. */
  protected final @Nullable String worldClosedBecause() {
    return feeds.closedBecause();
  }

  final boolean hasBegun() {
    return begun;
  }

  /** Sets the response headers of the stream, unless they are already set. */
  protected final void begin(HttpServletResponse response) {
    if (!begun) {
      begun = true;
      response.setContentType("text/event-stream;charset=UTF-8");
      response.setHeader("Cache-Control", "no-store");
      compressor = mayCompress ? streams.newCompressor() : null;
      if (compressor != null) {
        response.setHeader("Content-Encoding", "gzip");
      }
      // By default, nginx would hold events back until its buffer is full.
      response.setHeader("X-Accel-Buffering", "no");
      // A resumed stream may have no events yet, so send a heartbeat to get the headers to the
      // client.
      heartbeatDue = true;
    }
  }

  /**
   * Ends the stream because a request to the world has failed. Returns the last bytes to send, if
   * any: a problem body if the stream has not begun, or else a {@code closed} event.
   */
  protected final @Nullable ByteBuffer refuse(
      CompletionException refusal, HttpServletResponse response) {
    Problem problem = Problem.of(refusal, false);
    finished = true;
    if (!begun) {
      problem.writeHead(response);
      return ByteBuffer.wrap(problem.toJson().getBytes(UTF_8));
    }
    // For any other cause the stream simply ends. The client's reconnect then either starts afresh
    // or gets the error.
    return switch (problem.kind()) {
      case NOT_FOUND -> close("deleted");
      case UNAVAILABLE -> close("shutdown");
      default -> null;
    };
  }

  protected final ByteBuffer close(String reason) {
    finished = true;
    return encode(Event.closed(reason));
  }

  /** Encodes as many events as fit in one segment, and removes them from the list. */
  protected static ByteBuffer encodeSome(List<Event> events) {
    Segment segment = Segment.encode(0, events, 0, i -> null);
    events.subList(0, segment.starts().length).clear();
    return ByteBuffer.wrap(segment.bytes());
  }

  /**
   * Enables gzip if the client accepts it and a compressor is available. Call this before {@link
   * #begin}.
   */
  protected final void compressIfAccepted(HttpServletRequest request) {
    mayCompress = Compressor.isAcceptedBy(request.getHeader("Accept-Encoding"));
  }

  static ByteBuffer encode(Event event) {
    return ByteBuffer.wrap(Segment.encode(0, List.of(event), 0, i -> null).bytes());
  }

  @Override
  public final void release() {
    letGo();
    if (compressor != null) {
      compressor.close();
    }
    lease.close();
    feeds.remove(this);
    streams.remove(this);
  }
}
