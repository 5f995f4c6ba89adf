package dev.orrery.service.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.service.http.Problem;
import dev.orrery.service.worlds.RunningWorld;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One client's place in a feed: first a prelude, then the backlog, and a reset if it falls out. */
final class Subscriber implements Connection.Source, Backlog.Reader {
  private static final byte[] HEARTBEAT = ": keep-alive\n\n".getBytes(UTF_8);

  private final Streams streams;
  private final RunningWorld world;
  private final Feeds feeds;
  private final Topic topic;
  private final boolean initial;
  private final Connection connection;

  // Only the connection's pump uses these.
  private @Nullable CompletableFuture<Opening> awaited;
  private @Nullable Backlog backlog;
  private List<Event> prelude = List.of();
  private int preludeSent;
  private long heldBytes;
  private boolean begun;
  private boolean finished;

  private volatile long cursor;
  private volatile long lastSentNanos = System.nanoTime();
  private volatile boolean heartbeatDue;
  private volatile boolean shuttingDown;

  Subscriber(
      Streams streams, RunningWorld world, Topic topic, boolean initial, HttpServletRequest request)
      throws IOException {
    this.streams = streams;
    this.world = world;
    this.feeds = world.listener(Feeds.class);
    this.topic = topic;
    this.initial = initial;
    this.connection = new Connection(request, streams.executor, this);
  }

  void start(@Nullable String lastEventId) {
    feeds.add(this);
    await(() -> feeds.open(this, topic, initial, lastEventId));
    connection.start();
  }

  private void await(Supplier<Opening> open) {
    awaited = world.submit(open);
    var unused = awaited.whenComplete((opening, failure) -> wake());
  }

  @Override
  public long cursor() {
    return cursor;
  }

  @Override
  public void wake() {
    connection.wake();
  }

  /** Has a comment sent if nothing was since then. That is also how a departure gets noticed. */
  void beatIfQuietSince(long nanos) {
    if (lastSentNanos - nanos < 0) {
      heartbeatDue = true;
      wake();
    }
  }

  /** Ends the stream with {@code closed}, without waiting for what the client has still to read. */
  void shutDown() {
    shuttingDown = true;
    wake();
  }

  void cutOff() {
    connection.end();
  }

  @Override
  public boolean isFinished() {
    return finished;
  }

  @Override
  public @Nullable ByteBuffer next(HttpServletResponse response) {
    ByteBuffer bytes = finished ? null : nextEvents(response);
    if (bytes == null && heartbeatDue && begun && !finished) {
      bytes = ByteBuffer.wrap(HEARTBEAT);
    }
    if (bytes != null) {
      heartbeatDue = false;
      lastSentNanos = System.nanoTime();
    }
    return bytes;
  }

  private @Nullable ByteBuffer nextEvents(HttpServletResponse response) {
    if (shuttingDown && begun) {
      return close("shutdown");
    }
    if (awaited != null) {
      return awaited.isDone() ? enter(awaited, response) : null;
    }
    Backlog source = requireNonNull(backlog);
    if (!prelude.isEmpty()) {
      return nextOfPrelude(source);
    }
    // Read first: once it is set, nothing more is published.
    String closedBecause = feeds.closedBecause();
    Segment segment = source.read(cursor);
    if (segment == null) {
      if (source.hasLost(cursor)) {
        return reset("overflow");
      }
      return closedBecause != null && cursor == source.end() ? close(closedBecause) : null;
    }
    if (initial && segment.restart() && cursor == segment.first()) {
      return reset("definition");
    }
    int start = segment.starts()[(int) (cursor - segment.first())];
    cursor = segment.end();
    return ByteBuffer.wrap(segment.bytes(), start, segment.bytes().length - start);
  }

  private @Nullable ByteBuffer enter(
      CompletableFuture<Opening> done, HttpServletResponse response) {
    awaited = null;
    Opening opening;
    try {
      opening = done.join();
    } catch (CompletionException e) {
      return refuse(Problem.of(e, false), response);
    }
    backlog = opening.backlog();
    cursor = opening.cursor();
    prelude = opening.prelude();
    preludeSent = 0;
    heldBytes = opening.heldBytes();
    if (!begun) {
      begun = true;
      response.setContentType("text/event-stream;charset=UTF-8");
      response.setHeader("Cache-Control", "no-store");
      // Otherwise nginx, as it comes, holds events back until its buffer is full.
      response.setHeader("X-Accel-Buffering", "no");
      // A resumed stream may have nothing to say, but its client waits for the head.
      heartbeatDue = true;
    }
    return nextEvents(response);
  }

  private @Nullable ByteBuffer refuse(Problem problem, HttpServletResponse response) {
    finished = true;
    if (!begun) {
      problem.writeHead(response);
      return ByteBuffer.wrap(problem.toJson().getBytes(UTF_8));
    }
    // For any other cause the stream just ends, and the client's reconnect begins with a reset.
    return switch (problem.kind()) {
      case NOT_FOUND -> close("deleted");
      case UNAVAILABLE -> close("shutdown");
      default -> null;
    };
  }

  private ByteBuffer nextOfPrelude(Backlog source) {
    // Only its last event, the sync, has an id from which a client can go on.
    int last = prelude.size() - 1;
    Segment segment =
        Segment.encode(0, prelude, preludeSent, i -> i == last ? source.id(cursor) : "opening");
    preludeSent += segment.starts().length;
    if (preludeSent > last) {
      dropPrelude();
    }
    return ByteBuffer.wrap(segment.bytes());
  }

  private @Nullable ByteBuffer reset(String reason) {
    leave();
    await(() -> feeds.reset(this, topic, initial, reason));
    return null;
  }

  private ByteBuffer close(String reason) {
    finished = true;
    return ByteBuffer.wrap(Segment.encode(0, List.of(Event.closed(reason)), 0, i -> null).bytes());
  }

  private void dropPrelude() {
    prelude = List.of();
    streams.initialStates.add(-heldBytes);
    heldBytes = 0;
  }

  private void leave() {
    dropPrelude();
    if (backlog != null) {
      backlog.leave(this);
      backlog = null;
    }
  }

  @Override
  public void release() {
    leave();
    if (awaited != null) {
      var unused =
          awaited.thenAccept(
              opening -> {
                streams.initialStates.add(-opening.heldBytes());
                opening.backlog().leave(this);
              });
    }
    feeds.remove(this);
    streams.remove(this);
  }
}
