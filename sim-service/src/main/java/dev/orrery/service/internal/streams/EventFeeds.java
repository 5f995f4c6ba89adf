package dev.orrery.service.internal.streams;

import static java.util.Objects.requireNonNullElse;

import dev.orrery.ecs.Capture;
import dev.orrery.ecs.World;
import dev.orrery.service.internal.worlds.RunningWorld;
import dev.orrery.service.internal.worlds.WorldListener;
import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Manages the {@link EventFeed}s and stream clients of one world. It creates one feed for each
 * topic, notifies the feeds and frame clients after each flush, and suspends feeds that slow the
 * world down.
 *
 * <p>The feeds are used only by the thread that is running the world. The client sets, the counts
 * and the close reason are thread-safe.
 */
public final class EventFeeds implements WorldListener {
  /** How many feeds without a client one world keeps, in case their clients reconnect. */
  private static final int MAX_IDLE = 256;

  private static final long WINDOW_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final Streams streams;
  private final RunningWorld running;
  private final Simulation simulation;
  private final Map<Topic, EventFeed> feeds = new LinkedHashMap<>();
  private final Set<StreamClient> clients = ConcurrentHashMap.newKeySet();
  private final Set<FrameClient> frameClients = ConcurrentHashMap.newKeySet();
  private final List<Event> emitted = new ArrayList<>();
  private final LongAdder published = new LongAdder();
  private long windowStart = System.nanoTime();
  private boolean returnPlanned;
  private volatile @Nullable String closedBecause;

  EventFeeds(Streams streams, RunningWorld running) {
    this.streams = streams;
    this.running = running;
    this.simulation = running.simulation();
    World world = simulation.world();
    world.onEmit(
        events -> events.forEach(event -> emitted.add(Event.emit(world.getTick(), event))));
  }

  @Override
  public int streamCount() {
    return clients.size();
  }

  /** How many events the feeds have published, each counted once however many clients get it. */
  public long eventCount() {
    return published.sum();
  }

  void add(StreamClient client) {
    clients.add(client);
    if (client instanceof FrameClient viewer) {
      frameClients.add(viewer);
    }
  }

  void remove(StreamClient client) {
    clients.remove(client);
    frameClients.remove(client);
  }

  /**
   * Returns why the world was closed, or null if it is still open. Nothing is published after it is
   * set.
   */
  @Nullable String closedBecause() {
    return closedBecause;
  }

  /**
   * Attaches a subscriber to the feed for a topic. It resumes after {@code lastEventId} if that
   * position is still buffered, and otherwise starts with a reset.
   */
  StartPosition open(
      Subscriber subscriber, Topic topic, boolean initial, @Nullable String lastEventId) {
    topic.checkNames(simulation);
    discardClosed();
    EventFeed feed = feeds.get(topic);
    if (feed != null) {
      feed.watch.mend(feed::publish);
    }
    long cursor =
        feed == null || lastEventId == null ? -1 : feed.backlog.resume(subscriber, lastEventId);
    if (feed != null && cursor >= 0) {
      return new StartPosition(feed.backlog, cursor, List.of());
    }
    return reset(subscriber, topic, initial, lastEventId == null ? "start" : "expired");
  }

  /**
   * Attaches a subscriber at the end of the feed, starting with a reset event. If the reason is
   * null, that of the feed's last reset is used.
   */
  StartPosition reset(
      Subscriber subscriber, Topic topic, boolean initial, @Nullable String reason) {

    EventFeed feed = feeds.get(topic);
    long cursor = feed == null ? -1 : feed.backlog.join(subscriber);
    while (feed == null || cursor < 0) {
      discardUnused();
      feed =
          new EventFeed(
              new TopicObserver(simulation, topic, streams.memory),
              streams.newBacklog(this::discardClosedSoon),
              running,
              published);
      feeds.put(topic, feed);
      cursor = feed.backlog.join(subscriber);
    }
    try {
      Capture state =
          initial
              ? running.readFor(subscriber.lease, feed.watch::capture, Capture::getBytes)
              : simulation.world().capture(List.of());
      return new StartPosition(
          feed.backlog,
          cursor,
          feed.watch.opening(requireNonNullElse(reason, feed.watch.lastReason()), state));
    } catch (RuntimeException | OutOfMemoryError e) {
      feed.backlog.leave(subscriber);
      throw e;
    }
  }

  private void discardUnused() {
    List<EventFeed> idle = feeds.values().stream().filter(feed -> feed.backlog.isIdle()).toList();
    idle.subList(0, Math.max(0, idle.size() - MAX_IDLE)).forEach(feed -> feed.backlog.close());
    discardClosed();
  }

  private void discardClosed() {
    for (Iterator<EventFeed> each = feeds.values().iterator(); each.hasNext(); ) {
      EventFeed feed = each.next();
      if (feed.backlog.isClosed()) {
        feed.watch.close();
        each.remove();
      }
    }
  }

  /**
   * Schedules the removal of feeds whose backlog has closed. A flush also removes them, but an idle
   * world may never flush.
   */
  void discardClosedSoon() {
    running.later(this::discardClosed);
  }

  @Override
  public void flushed() {
    if (!feeds.isEmpty()) {
      discardClosed();
      feeds.values().forEach(feed -> feed.flushed(emitted));
      shedLoad();
      planReturn();
    }
    emitted.clear();
    frameClients.forEach(FrameClient::flushed);
  }

  /**
   * Suspends the most expensive feeds for a while, if the world is behind its tick rate and feeds
   * take more than half of its time.
   */
  private void shedLoad() {
    long window = System.nanoTime() - windowStart;
    if (window < WINDOW_NANOS) {
      return;
    }
    windowStart += window;
    long spent = feeds.values().stream().mapToLong(feed -> feed.spentNanos).sum();
    if (spent > window / 2 && running.lagNanos() > running.lastTickNanos() / 2) {
      for (EventFeed feed :
          feeds.values().stream()
              .sorted(Comparator.comparingLong(one -> -one.spentNanos))
              .toList()) {
        if (spent > window / 4) {
          feed.watch.suspend(
              "The world's streams took more than half of its time, and this was among the dearest.",
              feed::publish);
          spent -= feed.spentNanos;
        }
      }
    }
    feeds.values().forEach(feed -> feed.spentNanos = 0);
  }

  /**
   * Schedules a check for expired suspensions. They normally end at a flush, but a paused world may
   * never flush.
   */
  private void planReturn() {
    if (!returnPlanned && feeds.values().stream().anyMatch(feed -> feed.watch.awaitsReturn())) {
      returnPlanned = true;
      var unused = streams.after(WINDOW_NANOS, () -> running.later(this::endSuspensions));
    }
  }

  private void endSuspensions() {
    returnPlanned = false;
    feeds.values().stream()
        .filter(feed -> feed.watch.awaitsReturn())
        .forEach(feed -> feed.flushed(List.of()));
    planReturn();
  }

  @Override
  public void closed(String reason) {
    closedBecause = reason;
    clients.forEach(StreamClient::wake);
    feeds.values().forEach(EventFeed::retire);
    feeds.clear();
  }
}
