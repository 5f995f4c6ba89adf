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

/** What all streams of this process share: threads, budgets, the heartbeat and the shutdown. */
public final class Streams implements WorldListener.Factory, UnpausedLifecycle {
  private static final long SHUTDOWN_MILLIS = 1000;
  private static final long MAX_OPENING_SECONDS = 30;

  /** Each feed and each connection waits here at most once, which bounds the queue. */
  final ScheduledThreadPoolExecutor executor;

  final MemoryAccount memory;
  private final Lease backlogLease;
  private final ByteBudget backlogBytes;
  private final ByteBudget waitingBytes;
  private final Semaphore compressors;
  private final StreamSettings settings;
  private final Set<StreamClient> clients = ConcurrentHashMap.newKeySet();

  /** Each with what to do once it has closed. */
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
   * Takes over a request whose response is to stay open, and be written by the streams' threads.
   */
  public Connection connect(HttpServletRequest request, Connection.Source source)
      throws IOException {
    return new Connection(request, executor, source);
  }

  /** Makes the client of a request. */
  public interface Opener {
    StreamClient open(RunningWorld world, HttpServletRequest request) throws IOException;
  }

  /**
   * The reply that opens a stream once its world is awake. From then on, the stream keeps it so.
   *
   * @param admit gives the opener, or refuses the caller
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

  /** Runs a short task on the streams' threads after a while. */
  public ScheduledFuture<?> after(long nanos, Runnable task) {
    return executor.schedule(task, nanos, TimeUnit.NANOSECONDS);
  }

  /** A compressor for one stream; null if their budget is spent. */
  @Nullable Compressor newCompressor() {
    return compressors.tryAcquire() ? new Compressor(compressors::release) : null;
  }

  /** Turns a request into a stream, which answers it from now on. */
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

  /** Memory is short, so the events that are kept only for clients that may come back go. */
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
