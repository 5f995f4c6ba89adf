package dev.orrery.service.internal.streams;

import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.http.RequestBudget;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.memory.MemoryAccount;
import dev.orrery.service.internal.memory.NoRoomException;
import dev.orrery.service.internal.store.DaemonThreads;
import dev.orrery.service.internal.store.UnpausedLifecycle;
import dev.orrery.service.internal.worlds.RunningWorld;
import dev.orrery.service.internal.worlds.WorldEntry;
import dev.orrery.service.internal.worlds.WorldListener;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Opens and tracks all Server-Sent Events streams of this process. It owns what they share: the
 * thread pool that encodes and writes events, the memory budgets, and the timer for heartbeats and
 * expiry. It also closes the streams at shutdown.
 */
public final class Streams implements WorldListener.Factory, UnpausedLifecycle {
  private static final long SHUTDOWN_MILLIS = 1000;
  private static final long MAX_OPENING_SECONDS = 30;

  /**
   * The stream threads. Each feed and each connection has at most one task queued, which bounds the
   * queue.
   */
  final ScheduledThreadPoolExecutor executor;

  final MemoryAccount memory;
  private final Lease backlogLease;
  private final ByteBudget backlogBytes;
  private final ByteBudget waitingBytes;
  private final Semaphore compressors;
  private final StreamSettings settings;
  private final Set<StreamClient> clients = ConcurrentHashMap.newKeySet();

  /** The open backlogs, each with a callback to run after it has closed. */
  private final Map<Backlog, Runnable> backlogs = new ConcurrentHashMap<>();

  private final CompletableFuture<Boolean> drained = new CompletableFuture<>();
  private volatile boolean stopped;

  /** Starts with no streams. */
  public Streams(MemoryAccount memory, StreamSettings settings) {
    this.settings = settings;
    this.memory = memory;
    this.backlogBytes = new ByteBudget(settings.totalBytes());
    this.waitingBytes = new ByteBudget(settings.totalBytes());
    this.compressors =
        new Semaphore(
            (int) Math.min(settings.maxStreams(), settings.compressionBytes() / Compressor.BYTES));
    executor =
        new ScheduledThreadPoolExecutor(
            Math.max(2, Runtime.getRuntime().availableProcessors() / 2),
            DaemonThreads.named("orrery-stream-"),
            new ThreadPoolExecutor.DiscardPolicy());
    backlogLease = memory.openCache(() -> executor.execute(this::dropHistory));
    long period = Math.min(settings.heartbeat().toNanos() / 10, TimeUnit.SECONDS.toNanos(1));
    var unused =
        executor.scheduleWithFixedDelay(
            () -> keepHouse(period), period, period, TimeUnit.NANOSECONDS);
  }

  @Override
  public WorldListener listenTo(WorldEntry entry, RunningWorld world) {
    return new EventFeeds(this, world);
  }

  /**
   * Makes a request asynchronous, so that its response stays open and is written by the stream
   * threads.
   */
  public Connection connect(HttpServletRequest request, Connection.Source source)
      throws IOException {
    return new Connection(request, executor, source);
  }

  /** Creates the {@link StreamClient} for a request. */
  public interface Opener {
    StreamClient open(RunningWorld world, HttpServletRequest request) throws IOException;
  }

  /**
   * Returns the controller result that opens a stream once its world is loaded. The open stream
   * then keeps the world from sleeping.
   *
   * @param admit returns the opener, or throws to reject the caller
   */
  public Object open(WorldEntry entry, Function<RunningWorld, Opener> admit) {
    CompletableFuture<RunningWorld> awake = new CompletableFuture<>();
    CompletableFuture<Boolean> opened = new CompletableFuture<>();
    var unused =
        entry
            .use(
                world -> {
                  awake.complete(world);
                  return opened.completeOnTimeout(false, MAX_OPENING_SECONDS, TimeUnit.SECONDS);
                })
            .exceptionally(awake::completeExceptionally);
    return Reply.soon(
        awake,
        world ->
            (model, request, response) -> {
              try {
                Opener opener = admit.apply(world);
                if (request.getMethod().equals("HEAD")) {
                  response.setContentType("text/event-stream");
                } else {
                  open(world, request, opener);
                }
              } catch (Problem | NoRoomException refusal) {
                Reply.problem(refusal, request).render(model, request, response);
              } finally {
                opened.complete(true);
              }
            });
  }

  /** Runs a short task on a stream thread after a delay. */
  public ScheduledFuture<?> after(long nanos, Runnable task) {
    return executor.schedule(task, nanos, TimeUnit.NANOSECONDS);
  }

  /**
   * Returns a compressor for one stream, or null if the memory budget for compression is used up.
   */
  @Nullable Compressor newCompressor() {
    return compressors.tryAcquire() ? new Compressor(compressors::release) : null;
  }

  /** Checks the limits and starts a stream, which takes over the response. */
  private synchronized void open(RunningWorld world, HttpServletRequest request, Opener opener)
      throws IOException {
    if (stopped) {
      throw Problem.shuttingDown();
    }
    if (clients.size() >= settings.maxStreams()) {
      throw new Problem(
          Problem.Kind.BUSY,
          "%d streams are open. Close one, or raise orrery.limits.streams."
              .formatted(settings.maxStreams()));
    }
    RequestBudget.leaseOf(request).resize(Lease.CONNECTION_BYTES);
    StreamClient client = opener.open(world, request);
    clients.add(client);
    client.start();
  }

  void remove(StreamClient client) {
    clients.remove(client);
    if (stopped && clients.isEmpty()) {
      drained.complete(true);
    }
  }

  Backlog newBacklog(Runnable onClose) {
    Backlog backlog = new Backlog(settings.feedBytes(), backlogBytes, waitingBytes, executor);
    backlogs.put(backlog, onClose);
    return backlog;
  }

  private void keepHouse(long periodNanos) {
    long now = System.nanoTime();
    long quietSince = now - settings.heartbeat().toNanos() + periodNanos;
    clients.forEach(client -> client.beatIfQuietSince(quietSince));
    backlogs.keySet().forEach(backlog -> backlog.expire(now, settings.resumeWindow().toNanos()));

    recount();
  }

  /**
   * Frees memory under pressure, by dropping the events that are kept only for clients that might
   * reconnect.
   */
  private void dropHistory() {
    backlogs.keySet().forEach(Backlog::dropHistory);
    recount();
  }

  private synchronized void recount() {
    backlogs.forEach(
        (backlog, onClose) -> {
          if (backlog.isClosed()) {
            backlogs.remove(backlog);
            onClose.run();
          }
        });
    backlogLease.record(backlogBytes.used() + waitingBytes.used());
  }

  @Override
  public void start() {}

  @Override
  public boolean isRunning() {
    return !stopped;
  }

  /**
   * Closes all streams. In the default lifecycle phase this runs before the web server's graceful
   * shutdown, which would otherwise wait for every stream.
   */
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
