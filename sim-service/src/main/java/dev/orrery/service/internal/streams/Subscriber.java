package dev.orrery.service.internal.streams;

import static java.util.Objects.requireNonNull;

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
 * One client of the events stream. It first sends a prelude (a reset, any initial state and a
 * sync), and then follows the {@link Backlog} with its own cursor. If it falls so far behind that
 * its next event was dropped, it starts over with a new prelude.
 */
final class Subscriber extends StreamClient implements Backlog.Reader {
  private final Topic topic;
  private final boolean initial;
  private final @Nullable String lastEventId;

  // Only Connection.pump uses these fields, and it runs on one thread at a time.
  private @Nullable CompletableFuture<StartPosition> awaited;
  private @Nullable Backlog backlog;
  private List<Event> prelude = List.of();
  private int preludeSent;

  private volatile long cursor;

  Subscriber(
      Streams streams,
      RunningWorld world,
      Topic topic,
      boolean initial,
      @Nullable String lastEventId,
      HttpServletRequest request)
      throws IOException {
    super(streams, world, request);
    this.topic = topic;
    this.initial = initial;
    this.lastEventId = lastEventId;
  }

  @Override
  protected void open() {
    awaited =
        wakeAfter(world.submit(() -> feeds.open(this, topic, initial, lastEventId), this::discard));
  }

  @Override
  public long cursor() {
    return cursor;
  }

  @Override
  protected @Nullable ByteBuffer nextEvents(HttpServletResponse response) {
    if (awaited != null) {
      return awaited.isDone() ? enter(awaited, response) : null;
    }
    Backlog source = requireNonNull(backlog);
    if (!prelude.isEmpty()) {
      return nextOfPrelude(source);
    }
    // Read the close reason before the backlog: once it is set, nothing more is published.
    String closedBecause = feeds.closedBecause();
    Segment segment = source.read(cursor);
    if (segment == null) {
      if (source.hasLost(cursor)) {
        return reset("overflow");
      }
      return closedBecause != null && cursor >= source.end() ? close(closedBecause) : null;
    }
    if (initial && segment.restart() && cursor == segment.first()) {
      return reset(null);
    }
    int start = segment.starts()[(int) (cursor - segment.first())];
    cursor = segment.end();
    return ByteBuffer.wrap(segment.bytes(), start, segment.bytes().length - start);
  }

  private @Nullable ByteBuffer enter(
      CompletableFuture<StartPosition> done, HttpServletResponse response) {
    awaited = null;
    StartPosition opening;
    try {
      opening = done.join();
    } catch (CompletionException e) {
      return refuse(e, response);
    }
    backlog = opening.backlog();
    cursor = opening.cursor();
    prelude = opening.prelude();
    preludeSent = 0;

    begin(response);
    return nextEvents(response);
  }

  private ByteBuffer nextOfPrelude(Backlog source) {
    // Only the last event of the prelude, the sync, has an id from which a client can resume.
    int last = prelude.size() - 1;
    Segment segment =
        Segment.encode(0, prelude, preludeSent, i -> i == last ? source.id(cursor) : "opening");
    preludeSent += segment.starts().length;
    if (preludeSent > last) {
      dropPrelude();
    }
    return ByteBuffer.wrap(segment.bytes());
  }

  private @Nullable ByteBuffer reset(@Nullable String reason) {
    leave();
    awaited =
        wakeAfter(world.submit(() -> feeds.reset(this, topic, initial, reason), this::discard));
    return null;
  }

  private void dropPrelude() {
    prelude = List.of();
    lease.record(Lease.CONNECTION_BYTES);
  }

  private void leave() {
    dropPrelude();
    if (backlog != null) {
      backlog.leave(this);
      backlog = null;
    }
  }

  @Override
  protected void letGo() {
    leave();
    if (awaited != null) {
      var unused = awaited.thenAccept(this::discard);
    }
  }

  private void discard(StartPosition opening) {

    opening.backlog().leave(this);
  }
}
