package dev.orrery.service.internal.worlds;

import static java.util.Objects.requireNonNull;

import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.store.DaemonThreads;
import dev.orrery.service.internal.store.StoreException;
import dev.orrery.service.internal.store.WorldRow;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which worlds are in memory, like the eviction policy of a cache. A world that is asleep
 * exists only in the store.
 *
 * <p>Every 500 ms, a background thread starts loading the worlds that must tick or have a journal
 * to replay, and puts to sleep those that have been idle for too long. When the heap is short, the
 * thread that needs memory also calls {@link #freeSome}, which evicts the least recently used idle
 * worlds.
 */
final class SleepPolicy implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(SleepPolicy.class);
  private static final long ROUND_MILLIS = 500;
  private static final long MAX_SAVE_SECONDS = 10;

  /**
   * How many worlds are saved concurrently. While a world is saved, it is in memory twice and
   * occupies a thread.
   */
  private static final int SAVED_AT_ONCE = 2;

  private final Collection<WorldEntry> worlds;
  private final long sleepAfterNanos;
  private final int cores = Runtime.getRuntime().availableProcessors();
  private final ScheduledThreadPoolExecutor threads =
      new ScheduledThreadPoolExecutor(
          2, DaemonThreads.named("orrery-sleep-"), new ThreadPoolExecutor.DiscardPolicy());
  private final ScheduledThreadPoolExecutor loader =
      new ScheduledThreadPoolExecutor(
          1, DaemonThreads.named("orrery-wake-"), new ThreadPoolExecutor.DiscardPolicy());
  private @Nullable CompletableFuture<Boolean> nextLoading;
  private final Lock freeing = new ReentrantLock();
  private final AtomicLong freed = new AtomicLong();

  /** Creates a policy over a live view of this process's worlds. */
  SleepPolicy(Collection<WorldEntry> worlds, Duration sleepAfter) {
    this.worlds = worlds;
    this.sleepAfterNanos = sleepAfter.toNanos();
  }

  /** Starts the periodic rounds, each of which also runs {@code chore}. */
  void start(Runnable chore) {
    var unused =
        threads.scheduleWithFixedDelay(
            () -> runRound(chore), 0, ROUND_MILLIS, TimeUnit.MILLISECONDS);
  }

  private void runRound(Runnable chore) {
    try {
      var unused = loadSoon();
      chore.run();
      sleepIdle();
    } catch (StoreException | OutOfMemoryError notNow) {
      // The next round retries the same work.
    } catch (RuntimeException e) {
      log.error("Cannot load worlds, or put them to sleep", e);
    }
  }

  /**
   * Checks the sleeping worlds in the background and loads any that is damaged, so that it is
   * listed as failed before a client next uses it.
   */
  void checkOnce(Predicate<WorldRow> isDamaged) {
    threads.execute(
        () -> {
          for (WorldEntry world : List.copyOf(worlds)) {
            if (!threads.isShutdown()
                && world.running() == null
                && !world.needsLoading()
                && isDamaged.test(world.row())) {
              var unused = world.wake();
            }
          }
        });
  }

  /**
   * Completes once all worlds that currently need loading have been loaded. It fails if the
   * database is unavailable.
   */
  synchronized CompletableFuture<?> loadSoon() {
    if (nextLoading == null) {
      nextLoading = new CompletableFuture<>();
      loader.execute(this::loadForThoseWaiting);
    }
    return nextLoading;
  }

  private void loadForThoseWaiting() {
    CompletableFuture<Boolean> loading;
    synchronized (this) {
      loading = requireNonNull(nextLoading);
      nextLoading = null;
    }
    try {
      List<WorldEntry> waiting = worlds.stream().filter(WorldEntry::needsLoading).toList();
      load(waiting);
      // If a world failed to load, try it again to get the exception.
      waiting.stream()
          .filter(WorldEntry::needsLoading)
          .findAny()
          .ifPresent(world -> world.wake().join());
      loading.complete(true);
    } catch (RuntimeException | OutOfMemoryError e) {
      loading.completeExceptionally(e);
    }
  }

  /**
   * Loads worlds a few at a time, so that a load for a client's request does not queue behind all
   * of them.
   */
  private void load(List<WorldEntry> waiting) {
    Map<Boolean, List<WorldEntry>> byAdvancing =
        waiting.stream()
            .collect(Collectors.partitioningBy(world -> world.info().status().isAdvancing()));
    inTurns(requireNonNull(byAdvancing.get(true)), cores, Long.MAX_VALUE, WorldEntry::wake);
    // These are loaded only to be replayed and saved.
    inTurns(
        requireNonNull(byAdvancing.get(false)),
        cores,
        Long.MAX_VALUE,
        world ->
            world
                .wake()
                .thenCompose(
                    loaded ->
                        world.wasUsed()
                            ? CompletableFuture.completedFuture(false)
                            : world.sleep()));
  }

  private void sleepIdle() {
    long now = System.nanoTime();
    inTurns(
        worlds.stream()
            .filter(
                world ->
                    world.running() != null
                        && now - world.usedNanos() >= sleepAfterNanos
                        && world.isIdle())
            .toList(),
        SAVED_AT_ONCE,
        MAX_SAVE_SECONDS,
        WorldEntry::sleep);
  }

  /**
   * Puts the less recently used half of the idle worlds to sleep, and returns whether any was
   * unloaded.
   */
  boolean freeSome() {
    long before = freed.get();
    freeing.lock();
    try {
      if (freed.get() == before) {
        record Idle(WorldEntry world, long idleNanos) {}
        long now = System.nanoTime();
        List<WorldEntry> idle =
            worlds.stream()
                .filter(world -> world.running() != null && world.isIdle())
                .map(world -> new Idle(world, now - world.usedNanos()))
                .sorted(Comparator.comparingLong(Idle::idleNanos).reversed())
                .map(Idle::world)
                .toList();
        inTurns(
            idle.subList(0, (idle.size() + 1) / 2),
            SAVED_AT_ONCE,
            MAX_SAVE_SECONDS,
            world -> world.sleep().thenAccept(left -> freed.addAndGet(left ? 1 : 0)));
      }
      return freed.get() != before;
    } finally {
      freeing.unlock();
    }
  }

  /**
   * Runs asynchronous work for each world, with at most {@code atOnce} in flight. Gives up after
   * waiting {@code patienceSeconds} for work to finish.
   */
  private static void inTurns(
      List<WorldEntry> worlds,
      int atOnce,
      long patienceSeconds,
      Function<WorldEntry, CompletableFuture<?>> work) {
    Semaphore places = new Semaphore(atOnce);
    try {
      for (WorldEntry world : worlds) {
        if (!places.tryAcquire(patienceSeconds, TimeUnit.SECONDS)) {
          return;
        }
        var unused = work.apply(world).whenComplete((done, failure) -> places.release());
      }
      var unused = places.tryAcquire(atOnce, patienceSeconds, TimeUnit.SECONDS);
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public synchronized void close() {
    threads.shutdownNow();
    loader.shutdownNow();
    if (nextLoading != null) {
      nextLoading.completeExceptionally(Problem.shuttingDown());
    }
  }
}
