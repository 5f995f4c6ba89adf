package dev.orrery.service.internal.players;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.memory.ResultSize;
import dev.orrery.service.internal.streams.Event;
import dev.orrery.service.internal.streams.StreamClient;
import dev.orrery.service.internal.streams.Streams;
import dev.orrery.service.internal.worlds.RunningWorld;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.model.PlayerViews;
import dev.orrery.spec.internal.model.PlayersSpec;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One Server-Sent Events stream to a player. The world's thread adds complete views to a short
 * queue, and a stream thread sends the difference between each view and the previous one that it
 * sent.
 *
 * <p>If the queue overflows, the queued views are dropped and the world stops computing views for
 * this stream until the client reads again. The next delta then covers everything that was missed.
 */
final class PlayerStream extends StreamClient {
  private static final int MAX_WAITING_VIEWS = 32;
  private static final long MAX_WAITING_EVENT_BYTES = 256 << 10;

  /** How long a client has to read the rest of an ended stream before it is disconnected. */
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private static final PlayerViews.Rows NO_ROWS =
      new PlayerViews.Rows(new long[0], new Object[0][]);

  /**
   * A queued update with either views or events. It may be sent once {@code stored} completes with
   * true.
   */
  private record Update(
      long tick,
      List<PlayerViews.Rows> views,
      List<Event> events,
      long bytes,
      CompletableFuture<Boolean> stored) {}

  final Entity player;
  private final PlayerHost playerHost;
  private final Map<String, PlayersSpec.View> views;

  // The queue and its counters are guarded by this object's monitor.
  private final Deque<Update> waiting = new ArrayDeque<>();
  private int waitingViews;
  private long waitingEventBytes;
  private long viewBytes;
  private volatile boolean behind;
  private volatile @Nullable String endedBecause;

  // Only Connection.pump uses these fields, and it runs on one thread at a time.
  private @Nullable CompletableFuture<?> admission;
  private @Nullable CompletableFuture<Boolean> awaited;
  private final Map<String, PlayerViews.Rows> sent = new HashMap<>();
  private final List<Event> outbox = new ArrayList<>();

  PlayerStream(Streams streams, RunningWorld world, Entity player, HttpServletRequest request)
      throws IOException {
    super(streams, world, request);
    this.player = player;
    this.playerHost = world.listener(PlayerHost.class);
    this.views = world.simulation().requirePlayers().spec.sees();
    compressIfAccepted(request);
  }

  @Override
  protected void open() {
    admission = wakeAfter(world.submit(() -> playerHost.admit(this)));
  }

  // The producer side, which PlayerHost calls on the world's thread.

  boolean wantsViews() {
    return !behind && endedBecause == null;
  }

  /** Queues a {@code reset} event, which tells the client to discard its state. */
  void addReset(long tick, String reason, CompletableFuture<Boolean> stored) {
    Map<String, Object> columns = new LinkedHashMap<>();
    views.forEach((name, view) -> columns.put(name, view.show().keySet()));
    add(
        new Update(
            tick,
            List.of(),
            List.of(
                new Event(
                    "reset",
                    tick,
                    Json.object(
                        "tick", tick, "reason", reason, "entity", player, "views", columns))),
            0,
            stored));
  }

  synchronized void addViews(
      long tick, List<PlayerViews.Rows> rows, CompletableFuture<Boolean> stored) {
    if (waitingViews == MAX_WAITING_VIEWS) {
      waiting.removeIf(update -> !update.views.isEmpty());
      waitingViews = 0;
      behind = true;
      wake();
    } else if (!rows.isEmpty()) {
      viewBytes = 0;
      for (PlayerViews.Rows view : rows) {
        viewBytes += (long) Long.BYTES * view.ids().length;
        for (@Nullable Object[] column : view.columns()) {
          viewBytes += ResultSize.of(Arrays.asList(column));
        }
      }
      add(new Update(tick, rows, List.of(), 0, stored));
    }
  }

  synchronized void addEvents(long tick, List<Event> events, CompletableFuture<Boolean> stored) {
    if (waitingEventBytes > MAX_WAITING_EVENT_BYTES) {
      waiting.clear();
      waitingViews = 0;
      waitingEventBytes = 0;
      behind = true;
      addReset(tick, "overflow", stored);
    }
    add(
        new Update(
            tick,
            List.of(),
            events,
            events.stream().mapToLong(event -> ResultSize.of(event.subject())).sum(),
            stored));
  }

  /** Queues an update, or throws if there is not enough memory for it. */
  private synchronized void add(Update update) {
    if (endedBecause == null) {
      // Besides the queued views, count the last view that was sent and the delta that is being
      // written.
      long bytes =
          Lease.CONNECTION_BYTES
              + viewBytes * (waitingViews + 2)
              + waitingEventBytes
              + update.bytes;
      if (bytes > lease.bytes() || bytes < lease.bytes() / 2) {
        lease.resize(bytes);
      }
      waiting.add(update);
      count(update, 1);
      wake();
    }
  }

  private void count(Update update, int sign) {
    waitingViews += update.views.isEmpty() ? 0 : sign;
    waitingEventBytes += sign * update.bytes;
  }

  /**
   * Ends the stream with a {@code closed} event, after the queued updates and once the cause is
   * stored. A client that does not read them in time is disconnected.
   */
  synchronized void end(String reason, CompletableFuture<Boolean> stored) {
    if (endedBecause == null) {
      waiting.add(new Update(0, List.of(), List.of(), 0, stored));
      endedBecause = reason;
      var unused = streams.after(GRACE_NANOS, this::cutOff);
      wake();
    }
  }

  // The consumer side, which the connection calls on a stream thread.

  @Override
  protected @Nullable ByteBuffer nextEvents(HttpServletResponse response) {
    if (admission != null) {
      if (!admission.isDone()) {
        return null;
      }
      try {
        admission.join();
      } catch (CompletionException e) {
        return refuse(e, response);
      }
      admission = null;
      begin(response);
    }
    // Read the reasons before the queue: once either is set, nothing more is added.
    String ending = endedBecause != null ? endedBecause : worldClosedBecause();
    while (outbox.isEmpty()) {
      Update update = take();
      if (update == null) {
        return ending != null && awaited == null ? close(ending) : null;
      }
      if (update.stored.join()) {
        putInOutbox(update);
      }
    }
    return encodeSome(outbox);
  }

  /**
   * Removes and returns the oldest update if it is stored. Otherwise it returns null, and the
   * stream is woken when an update is ready.
   */
  @SuppressWarnings("ReferenceEquality") // One wake-up for each future is enough.
  private synchronized @Nullable Update take() {
    Update update = waiting.peek();
    if (update != null && !update.stored.isDone()) {
      if (awaited != update.stored) {
        awaited = wakeAfter(update.stored);
      }
      return null;
    }
    awaited = null;
    if (update != null) {
      count(waiting.remove(), -1);
    } else if (behind) {
      behind = false;
      playerHost.refreshSoon();
    }
    return update;
  }

  private void putInOutbox(Update update) {
    if (!update.events.isEmpty() && update.events.get(0).name().equals("reset")) {
      sent.clear();
    }
    outbox.addAll(update.events);
    Iterator<String> names = views.keySet().iterator();
    for (PlayerViews.Rows now : update.views) {
      String name = names.next();
      Event delta =
          ViewDelta.between(
              update.tick,
              name,
              requireNonNull(views.get(name)).show().keySet(),
              sent.getOrDefault(name, NO_ROWS),
              now);
      sent.put(name, now);
      if (delta != null) {
        outbox.add(delta);
      }
    }
  }

  @Override
  protected void letGo() {
    synchronized (this) {
      endedBecause = "left";
      waiting.clear();
    }
    playerHost.remove(this);
  }

  /** Returns whether the stream has ended and accepts no more updates. */
  boolean hasEnded() {
    return endedBecause != null;
  }
}
