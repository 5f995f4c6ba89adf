package dev.orrery.service.internal.streams;

import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.store.Daemons;
import dev.orrery.service.internal.worlds.RunningWorld;
import dev.orrery.service.internal.worlds.WorldListener;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.springframework.context.SmartLifecycle;

/** What all streams of this process share: threads, budgets, the heartbeat and the shutdown. */
public final class Streams implements WorldListener.Factory, SmartLifecycle {
  private static final long SHUTDOWN_MILLIS = 1000;

  /** Each feed and each connection waits here at most once, which bounds the queue. */
  final ScheduledThreadPoolExecutor executor;

  final Budget initialStates;
  private final Budget backlogBytes;
  private final StreamSettings settings;
  private final Set<StreamClient> clients = ConcurrentHashMap.newKeySet();
  private final Set<Backlog> backlogs = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Boolean> drained = new CompletableFuture<>();
  private volatile boolean stopped;

  /** Starts with no streams. */
  public Streams(StreamSettings settings) {
    this.settings = settings;
    this.initialStates = new Budget(settings.totalBytes());
    this.backlogBytes = new Budget(settings.totalBytes());
    executor =
        new ScheduledThreadPoolExecutor(
            Math.max(2, Runtime.getRuntime().availableProcessors() / 2),
            Daemons.named("orrery-stream-"),
            new ThreadPoolExecutor.DiscardPolicy());
    long period = Math.min(settings.heartbeat().toNanos() / 10, TimeUnit.SECONDS.toNanos(1));
    var unused =
        executor.scheduleWithFixedDelay(
            () -> keepHouse(period), period, period, TimeUnit.NANOSECONDS);
  }

  @Override
  public WorldListener listenTo(RunningWorld world) {
    return new Feeds(this, world);
  }

  /** Makes the client of a request. */
  interface Opener {
    StreamClient open() throws IOException;
  }

  /** Turns a request into a stream, which answers it from now on. */
  synchronized void open(Opener opener) throws IOException {
    if (stopped) {
      throw Problem.shuttingDown();
    }
    if (clients.size() >= settings.maxStreams()) {
      throw new Problem(
          Problem.Kind.BUSY,
          "%d streams are open. Close one, or raise orrery.limits.streams."
              .formatted(settings.maxStreams()));
    }
    StreamClient client = opener.open();
    clients.add(client);
    client.start();
  }

  void remove(StreamClient client) {
    clients.remove(client);
    if (stopped && clients.isEmpty()) {
      drained.complete(true);
    }
  }

  Backlog newBacklog() {
    Backlog backlog = new Backlog(settings.feedBytes(), backlogBytes, executor);
    backlogs.add(backlog);
    return backlog;
  }

  private void keepHouse(long periodNanos) {
    long now = System.nanoTime();
    long quietSince = now - settings.heartbeat().toNanos() + periodNanos;
    clients.forEach(client -> client.beatIfQuietSince(quietSince));
    backlogs.forEach(backlog -> backlog.expire(now, settings.resumeWindow().toNanos()));
    backlogs.removeIf(Backlog::isClosed);
  }

  @Override
  public void start() {}

  @Override
  public boolean isRunning() {
    return !stopped;
  }

  /** At the default phase this comes before the web server, which would wait for every stream. */
  @Override
  public void stop() {
    synchronized (this) {
      stopped = true;
    }
    clients.forEach(StreamClient::shutDown);
    if (!clients.isEmpty()) {
      drained.completeOnTimeout(false, SHUTDOWN_MILLIS, TimeUnit.MILLISECONDS).join();
    }
    clients.forEach(StreamClient::cutOff);
    executor.shutdown();
  }
}
