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
 * One stream of a player. The world adds whole views to a short queue, and a stream thread sends
 * how each differs from the last that it has sent. If the queue overflows, the world stops working
 * for this stream until its client reads again, and the next delta covers all that was missed.
 */
final class PlayerStream extends StreamClient {
  private static final int MAX_WAITING_VIEWS = 32;
  private static final long MAX_WAITING_EVENT_BYTES = 256 << 10;

  /** How long a client has to read the end of its stream. */
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private static final PlayerViews.Rows NO_ROWS =
      new PlayerViews.Rows(new long[0], new Object[0][]);

  /** Either views or events, which may be sent once {@code stored} is true. */
  private record Update(
      long tick,
      List<PlayerViews.Rows> views,
      List<Event> events,
      long bytes,
      CompletableFuture<Boolean> stored) {}

  final Entity player;
  private final PlayerHost lobby;
  private final Map<String, PlayersSpec.View> views;

  // Under its own lock.
  private final Deque<Update> waiting = new ArrayDeque<>();
  private int waitingViews;
  private long waitingEventBytes;
  private long viewBytes;
  private volatile boolean behind;
  private volatile @Nullable String endedBecause;

  // Only the connection's pump uses these.
  private @Nullable CompletableFuture<?> admission;
  private @Nullable CompletableFuture<Boolean> awaited;
  private final Map<String, PlayerViews.Rows> sent = new HashMap<>();
  private final List<Event> outbox = new ArrayList<>();

  PlayerStream(Streams streams, RunningWorld world, Entity player, HttpServletRequest request)
      throws IOException {
    super(streams, world, request);
    this.player = player;
    this.lobby = world.listener(PlayerHost.class);
    this.views = world.simulation().requirePlayers().spec.sees();
    compressIfAccepted(request);
  }

  @Override
  protected void open() {
    admission = wakeAfter(world.submit(() -> lobby.admit(this)));
  }

  // The world's side

  boolean wantsViews() {
    return !behind && endedBecause == null;
  }

  /** Tells the client to forget what it knew. */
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

  /** Refuses an update for which there is no memory. */
  private synchronized void add(Update update) {
    if (endedBecause == null) {
      // Beside the views that wait, it holds the last that it has sent, and the delta on its way.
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
   * Ends it with {@code closed}, after what waits and once the cause is stored. A client that does
   * not read is cut off.
   */
  synchronized void end(String reason, CompletableFuture<Boolean> stored) {
    if (endedBecause == null) {
      waiting.add(new Update(0, List.of(), List.of(), 0, stored));
      endedBecause = reason;
      var unused = streams.after(GRACE_NANOS, this::cutOff);
      wake();
    }
  }

  // The client's side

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
    // Read first: once either is set, nothing more is added.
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

  /** The oldest update if it is stored. Otherwise it sees to being woken when there is one. */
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
      lobby.refreshSoon();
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
    lobby.remove(this);
  }

  /** Whether it takes nothing more. */
  boolean hasEnded() {
    return endedBecause != null;
  }
}
