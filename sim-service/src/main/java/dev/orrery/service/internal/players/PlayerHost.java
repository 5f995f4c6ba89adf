package dev.orrery.service.internal.players;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.orrery.ecs.Emitted;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.memory.NoRoomException;
import dev.orrery.service.internal.streams.Event;
import dev.orrery.service.internal.streams.Streams;
import dev.orrery.service.internal.worlds.RunningWorld;
import dev.orrery.service.internal.worlds.WorldListener;
import dev.orrery.spec.internal.commands.PlayerCommand;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.model.PlayerViews;
import dev.orrery.spec.internal.model.Players;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves the players of one loaded world. It computes their views, delivers emitted events, applies
 * rate limits and removes players who have been absent too long.
 *
 * <p>Views are computed on the world's thread after each tick, and shortly after a write that no
 * tick follows. A {@link TokenBucket} limits this work to half of the elapsed time. Beyond that,
 * the views of some ticks are skipped. The check for absent players runs on a stream thread.
 */
public final class PlayerHost implements WorldListener {
  private static final Logger log = LoggerFactory.getLogger(PlayerHost.class);
  private static final double VIEW_NANOS_PER_SECOND = 0.5e9;

  /**
   * How long a running world postpones refreshing stale views in the hope that a tick will do it.
   */
  private static final long TICK_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private static final double STRANGERS_PER_SECOND = 20;
  private static final int MAX_SUBJECTS = 1024;

  /**
   * The heartbeat interval of a player's stream. It is short because a disconnect is detected only
   * when writing.
   */
  private static final long MAX_SILENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Streams streams;
  private final RunningWorld running;
  private final World world;
  private final Players players;
  private final PlayerPresence presence;
  private final TokenBucket strangers;
  private final LoadingCache<String, TokenBucket> subjects =
      Caffeine.newBuilder().maximumSize(MAX_SUBJECTS).build(subject -> new TokenBucket(1, 10));
  private final TokenBucket viewTime =
      new TokenBucket(VIEW_NANOS_PER_SECOND, VIEW_NANOS_PER_SECOND / 2);

  // Only the thread that is running the world uses these fields.
  private final List<Emitted> emitted = new ArrayList<>();
  private long flushedTick;
  private long refreshedNanos = System.nanoTime();
  private boolean stale;
  private boolean refreshPlanned;
  private long failures;

  private volatile @Nullable Future<?> rollCall;

  private PlayerHost(Streams streams, RunningWorld running, Players players) {
    this.streams = streams;
    this.running = running;
    this.world = running.simulation().world();
    this.players = players;
    this.presence = new PlayerPresence(players);
    this.strangers =
        new TokenBucket(STRANGERS_PER_SECOND, STRANGERS_PER_SECOND + players.spec.max());
    this.flushedTick = world.getTick();
    world.onEmit(emitted::addAll);
    planRollCall();
  }

  /** Returns a factory that creates a host for each world that has players. */
  public static WorldListener.Factory factory(Streams streams) {
    return (entry, running) -> {
      Players players = running.simulation().players();
      return players == null ? reason -> {} : new PlayerHost(streams, running, players);
    };
  }

  /**
   * Counts a request against the player's rate limit, and throws if that is exceeded. Any thread
   * may call this.
   */
  void countRequest(Entity player) {
    if (!presence.mayCall(player)) {
      throw new Problem(
          Problem.Kind.BUSY,
          "A player may make %s requests a second. Slow down."
              .formatted(
                  BigDecimal.valueOf(players.spec.callsPerSecond())
                      .stripTrailingZeros()
                      .toPlainString()));
    }
  }

  /** Counts a new stream against the player's rate limit, and throws if that is exceeded. */
  void countStream(Entity player) {
    if (!presence.mayOpen(player)) {
      throw new Problem(Problem.Kind.BUSY, "A player may open one stream a second. Slow down.");
    }
  }

  /**
   * Applies the rate limit for joins without a write token, and throws if it is exceeded. Each JWT
   * subject has its own limit, and anonymous callers share one.
   */
  void countJoin(@Nullable String subject) {
    if (!(subject == null ? strangers : subjects.get(subject)).tryTake()) {
      throw new Problem(Problem.Kind.BUSY, "There are too many joins. Try again shortly.");
    }
  }

  private void planRollCall() {
    long period = (long) (1e9 * Math.max(0.05, Math.min(1, players.spec.leaveAfter() / 4)));
    rollCall = streams.after(period, this::dropAbsent);
  }

  private void dropAbsent() {
    if (!running.isClosed()) {
      planRollCall();
      presence
          .streams()
          .forEach(stream -> stream.beatIfQuietSince(System.nanoTime() - MAX_SILENCE_NANOS));
      for (Entity player : presence.absent()) {
        var unused = running.write(new PlayerCommand.Leave(player), null);
      }
    }
  }

  /**
   * Registers a stream, and queues a reset followed by the current views. This runs on the world's
   * thread.
   */
  boolean admit(PlayerStream stream) {
    if (!world.contains(stream.player)) {
      throw PlayerController.noTicket();
    }
    CompletableFuture<Boolean> stored = running.whenStored();
    PlayerStream oldest = presence.add(stream);
    if (oldest != null) {
      oldest.end("replaced", stored);
    }
    if (stream.hasEnded()) {
      presence.remove(stream);
    }
    tell(stream, () -> stream.addReset(world.getTick(), "start", stored));
    if (viewTime.nanosUntil(0) == 0) {
      show(List.of(stream));
    } else {
      noteStale();
    }
    return true;
  }

  void remove(PlayerStream stream) {
    presence.remove(stream);
  }

  /**
   * Schedules a refresh of the views, after a slow stream has caught up. Any thread may call this.
   */
  void refreshSoon() {
    running.later(this::noteStale);
  }

  @Override
  public void flushed() {
    boolean ticked = flushedTick != world.getTick();
    flushedTick = world.getTick();
    if (ticked && viewTime.nanosUntil(0) == 0) {
      refresh();
    } else {
      sendEmitted();
      noteStale();
    }
  }

  private void noteStale() {
    stale = true;
    if (!refreshPlanned) {
      refreshPlanned = true;
      var unused = streams.after(nanosUntilRefresh(), () -> running.later(this::refreshIfStale));
    }
  }

  private long nanosUntilRefresh() {
    long forTick =
        running.info().status().isAdvancing()
            ? refreshedNanos + TICK_WAIT_NANOS - System.nanoTime()
            : 0;
    return Math.max(forTick, viewTime.nanosUntil(0));
  }

  private void refreshIfStale() {
    refreshPlanned = false;
    if (stale && nanosUntilRefresh() > 0) {
      noteStale();
    } else if (stale) {
      refresh();
    }
  }

  private void refresh() {
    stale = false;
    refreshedNanos = System.nanoTime();
    List<PlayerStream> all = presence.streams();
    show(all);
    sendEmitted();
    for (PlayerStream stream : all) {
      if (!world.contains(stream.player)) {
        stream.end("left", running.whenStored());
      }
    }
  }

  private void show(List<PlayerStream> audience) {
    if (audience.isEmpty()) {
      return;
    }
    long start = System.nanoTime();
    CompletableFuture<Boolean> stored = running.whenStored();
    Function<Entity, List<PlayerViews.Rows>> views = players.views().begin();
    Map<Entity, List<PlayerViews.Rows>> seen = new HashMap<>();
    for (PlayerStream stream : audience) {
      if (stream.wantsViews() && world.contains(stream.player)) {
        tell(
            stream,
            () ->
                stream.addViews(
                    world.getTick(), seen.computeIfAbsent(stream.player, views), stored));
      }
    }
    viewTime.charge((double) (System.nanoTime() - start));
  }

  /**
   * Runs an update for one stream. If it exceeds a work or memory limit, only that stream ends and
   * the world continues.
   */
  private void tell(PlayerStream stream, Runnable update) {
    try {
      update.run();
    } catch (WorldException | NoRoomException | OutOfMemoryError e) {
      stream.end("overload", running.whenStored());
      if (Long.bitCount(++failures) == 1) {
        log.warn(
            "In the world '{}', {} streams of players so far were too costly. {}",
            running.info().name(),
            failures,
            e.getMessage());
      }
    }
  }

  private void sendEmitted() {
    if (emitted.isEmpty()) {
      return;
    }
    long tick = world.getTick();
    Map<PlayerStream, List<Event>> heard = new HashMap<>();
    for (Emitted one : emitted) {
      if (one.isForAll() || !one.getRecipients().isEmpty()) {
        Event event = new Event("emit", tick, Json.heard(tick, one));
        for (PlayerStream stream : audienceOf(one)) {
          heard.computeIfAbsent(stream, same -> new ArrayList<>()).add(event);
        }
      }
    }
    emitted.clear();
    heard.forEach(
        (stream, events) ->
            tell(stream, () -> stream.addEvents(tick, events, running.whenStored())));
  }

  private List<PlayerStream> audienceOf(Emitted event) {
    return event.isForAll()
        ? presence.streams()
        : event.getRecipients().stream()
            .flatMap(player -> presence.streamsOf(player).stream())
            .toList();
  }

  @Override
  public void closed(String reason) {
    Future<?> planned = rollCall;
    if (planned != null) {
      planned.cancel(false);
    }
  }
}
