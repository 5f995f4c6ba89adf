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

/** An open stream of any kind: what events, frames and players have in common. */
public abstract class StreamClient implements Connection.Source {
  private static final byte[] HEARTBEAT = ": keep-alive\n\n".getBytes(UTF_8);

  protected final Streams streams;
  protected final RunningWorld world;
  final EventFeeds feeds;

  /** Holds the connection, and the initial state or the frame that is on its way. */
  protected final Lease lease;

  private final Connection connection;
  private boolean mayCompress;

  // Only the connection's pump uses these.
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

  /** Asks the world for what it is to send first. */
  protected abstract void open();

  /** The next events, or null if there are none for now. */
  protected abstract @Nullable ByteBuffer nextEvents(HttpServletResponse response);

  /** Lets go of all that it holds. */
  protected abstract void letGo();

  final void start() {
    feeds.add(this);
    open();
    connection.start();
  }

  /** There may be something to send. This never blocks. */
  public final void wake() {
    connection.wake();
  }

  /** Has the client woken when this is done. */
  protected final <T> CompletableFuture<T> wakeAfter(CompletableFuture<T> work) {
    var unused = work.whenComplete((result, failure) -> wake());
    return work;
  }

  /** Has a comment sent if nothing was since then. That is also how a departure gets noticed. */
  public final void beatIfQuietSince(long nanos) {
    if (lastSentNanos - nanos < 0) {
      heartbeatDue = true;
      wake();
    }
  }

  /** Ends the stream with {@code closed}, without waiting for what the client has still to read. */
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

  /** Why the world is gone, or null. */
  protected final @Nullable String worldClosedBecause() {
    return feeds.closedBecause();
  }

  final boolean hasBegun() {
    return begun;
  }

  /** Sets the head of the stream, unless that is done. */
  protected final void begin(HttpServletResponse response) {
    if (!begun) {
      begun = true;
      response.setContentType("text/event-stream;charset=UTF-8");
      response.setHeader("Cache-Control", "no-store");
      compressor = mayCompress ? streams.newCompressor() : null;
      if (compressor != null) {
        response.setHeader("Content-Encoding", "gzip");
      }
      // Otherwise nginx, as it comes, holds events back until its buffer is full.
      response.setHeader("X-Accel-Buffering", "no");
      // A resumed stream may have nothing to say, but its client waits for the head.
      heartbeatDue = true;
    }
  }

  /** Ends the response because the world has refused a request for it. */
  protected final @Nullable ByteBuffer refuse(
      CompletionException refusal, HttpServletResponse response) {
    Problem problem = Problem.of(refusal, false);
    finished = true;
    if (!begun) {
      problem.writeHead(response);
      return ByteBuffer.wrap(problem.toJson().getBytes(UTF_8));
    }
    // For any other cause the stream just ends, and the client's reconnect begins afresh or says
    // why not.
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

  /** As many of these events as make one piece, which are taken from the list. */
  protected static ByteBuffer encodeSome(List<Event> events) {
    Segment segment = Segment.encode(0, events, 0, i -> null);
    events.subList(0, segment.starts().length).clear();
    return ByteBuffer.wrap(segment.bytes());
  }

  /**
   * Has it compressed if the client accepts that and there is room. This comes before it begins.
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
