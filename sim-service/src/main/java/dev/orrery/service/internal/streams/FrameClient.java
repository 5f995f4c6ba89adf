package dev.orrery.service.internal.streams;

import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.memory.NoRoomException;
import dev.orrery.service.internal.memory.ResultSize;
import dev.orrery.service.internal.worlds.RunningWorld;
import dev.orrery.spec.internal.commands.MeasureRead;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One client of the frames stream. It requests a new frame from the world only when the previous
 * one has been written, the world has changed and the frame interval has passed. A slow client
 * therefore skips frames, and holds at most one in memory.
 */
final class FrameClient extends StreamClient {
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final MeasureRead.Frame read;
  private final long periodNanos;

  // Only Connection.pump uses these fields, and it runs on one thread at a time.
  private @Nullable CompletableFuture<Object> awaited;
  private long dueNanos = System.nanoTime();
  private @Nullable ScheduledFuture<?> alarm;

  private volatile boolean changed;

  FrameClient(
      Streams streams,
      RunningWorld world,
      MeasureRead.Frame read,
      long periodNanos,
      HttpServletRequest request)
      throws IOException {
    super(streams, world, request);
    this.read = read;
    this.periodNanos = periodNanos;
  }

  @Override
  protected void open() {
    dueNanos = System.nanoTime() + periodNanos;
    awaited =
        wakeAfter(
            world.submit(
                () -> {
                  changed = false;
                  return world.readFor(lease, () -> read.from(world.simulation()), ResultSize::of);
                }));
  }

  /**
   * Notes that the world may have changed. This is called on the world's thread after each flush.
   */
  void flushed() {
    if (!changed) {
      changed = true;
      wake();
    }
  }

  @Override
  protected @Nullable ByteBuffer nextEvents(HttpServletResponse response) {
    if (awaited != null) {
      return awaited.isDone() ? frame(awaited, response) : null;
    }
    // The connection asks for more only after the socket has accepted the previous frame, so that
    // frame's memory is
    // free.
    lease.record(Lease.CONNECTION_BYTES);
    String closedBecause = feeds.closedBecause();
    if (closedBecause != null) {
      return close(closedBecause);
    }
    long wait = dueNanos - System.nanoTime();
    if (changed && wait <= 0) {
      open();
    } else if (changed && (alarm == null || alarm.getDelay(TimeUnit.NANOSECONDS) <= 0)) {
      alarm = streams.after(wait, this::wake);
    }
    return null;
  }

  private @Nullable ByteBuffer frame(CompletableFuture<Object> done, HttpServletResponse response) {
    awaited = null;
    try {
      Object frame = done.join();
      begin(response);
      ByteBuffer bytes = encode(new Event("frame", 0, frame));
      lease.record(Lease.CONNECTION_BYTES + bytes.remaining());
      return bytes;
    } catch (CompletionException e) {
      if (hasBegun() && e.getCause() instanceof NoRoomException) {
        // This frame is skipped, as it would be for a slow client.
        changed = true;
        dueNanos = System.nanoTime() + Math.max(periodNanos, RETRY_NANOS);
        return nextEvents(response);
      }
      return refuse(e, response);
    }
  }

  @Override
  protected void letGo() {
    if (alarm != null) {
      alarm.cancel(false);
    }
  }
}
