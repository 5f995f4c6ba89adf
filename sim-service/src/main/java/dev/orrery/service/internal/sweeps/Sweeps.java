package dev.orrery.service.internal.sweeps;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.store.Claim;
import dev.orrery.service.internal.store.DaemonThreads;
import dev.orrery.service.internal.store.Database;
import dev.orrery.service.internal.store.Snapshots;
import dev.orrery.service.internal.store.StoreException;
import dev.orrery.service.internal.store.UnpausedLifecycle;
import dev.orrery.service.internal.worlds.WorldFactory;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Origin;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.study.SweepPlan;
import dev.orrery.spec.internal.study.SweepRun;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Executes parameter sweeps in the background, on the CPU cores that live worlds are not using.
 *
 * <p>One worker thread per core takes runs from the {@link RunQueue}, and one more thread runs the
 * {@link RunWriter}. The database is polled every second for sweeps that other nodes have changed.
 * Between ticks, workers pause briefly while live worlds need their cores.
 */
public final class Sweeps implements UnpausedLifecycle {
  private static final Logger log = LoggerFactory.getLogger(Sweeps.class);
  private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
  private static final int MAX_SLICES_YIELDED = 20;
  private static final long RETRY_MILLIS = 1000;

  final SweepTable table;
  private final WorldFactory factory;
  private final IntSupplier busyWorlds;
  private final Supplier<NodeShare> share;
  private final RunQueue runQueue;
  private final RunWriter writer;
  private final Snapshots snapshots;

  /** The futures of clients that wait for a sweep to end, by sweep id. */
  private final Map<Long, CompletableFuture<Sweep>> awaited = new ConcurrentHashMap<>();

  private final int cores = Runtime.getRuntime().availableProcessors();
  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(cores + 2, DaemonThreads.named("orrery-sweep-"));
  private volatile boolean running;

  /**
   * Creates the service, which resumes the database's unfinished sweeps when it is started.
   *
   * @param busyWorlds how many live worlds are using a core at this moment
   */
  public Sweeps(
      Database database,
      Snapshots snapshots,
      WorldFactory factory,
      IntSupplier busyWorlds,
      Supplier<NodeShare> share) {
    this.table = new SweepTable(database);
    this.factory = factory;
    this.busyWorlds = busyWorlds;
    this.share = share;
    this.runQueue = new RunQueue(table);
    this.writer = new RunWriter(table);
    this.snapshots = snapshots;
  }

  /**
   * Adds a sweep. Its runs continue from the saved state if one is given, and otherwise start from
   * the spec.
   */
  Outcome submit(
      Node asked,
      Origin.Start start,
      @Nullable SavedWorld state,
      boolean replace,
      @Nullable Claim claim) {
    SweepPlan plan = SweepPlan.of(asked, start, factory.source(state));
    Long snapshot = state == null ? null : snapshots.write(state.toSnapshot()).id();
    Outcome sweep;
    try {
      sweep = table.add(plan, snapshot, replace, claim);
    } catch (WorldException | Problem refusal) {
      if (snapshot != null) {
        snapshots.discard(snapshot);
      }
      throw refusal;
    }
    refresh();
    return sweep;
  }

  /** Ends a sweep, and keeps its finished runs. */
  void stop(String name) {
    table.stop(table.get(name));
    refresh();
  }

  /** Completes once a sweep is done or stopped. */
  CompletableFuture<Sweep> whenEnded(Sweep sweep) {
    return sweep.isRunning()
        ? awaited.computeIfAbsent(sweep.id(), id -> new CompletableFuture<>()).copy()
        : CompletableFuture.completedFuture(sweep);
  }

  private void answerAwaited() {
    Set<Long> ids = Set.copyOf(awaited.keySet());
    Map<Long, Sweep> all =
        ids.isEmpty()
            ? Map.of()
            : table.all().stream().collect(Collectors.toMap(Sweep::id, sweep -> sweep));
    for (long id : ids) {
      Sweep sweep = all.get(id);
      CompletableFuture<Sweep> end = sweep != null && sweep.isRunning() ? null : awaited.remove(id);
      if (end != null && sweep != null) {
        end.complete(sweep);
      } else if (end != null) {
        end.completeExceptionally(
            new Problem(Problem.Kind.NOT_FOUND, "The sweep was deleted or replaced meanwhile."));
      }
    }
  }

  void delete(String name) {
    table.delete(table.get(name));
    refresh();
  }

  private void refresh() {
    try {
      runQueue.refresh(share.get());
      answerAwaited();
    } catch (StoreException storeAway) {
      // The refresh is retried every second.
    } catch (RuntimeException | OutOfMemoryError e) {
      log.error("Cannot read the sweeps", e);
    }
  }

  @Override
  public void start() {
    running = true;
    var unused = threads.scheduleWithFixedDelay(this::refresh, 0, 1, TimeUnit.SECONDS);
    threads.execute(() -> writer.work(this::refresh));
    IntStream.range(0, cores).forEach(worker -> threads.execute(() -> work(worker)));
  }

  private void work(int worker) {
    try {
      while (running) {
        RunQueue.Task task = runQueue.take();
        Pause pause = new Pause(worker, task.job());
        try {
          RunWriter.Output output = writer.new Output(task);
          output.finish(
              SweepRun.of(
                  task.job().plan,
                  task.run(),
                  factory.source(stateOf(task.job())),
                  pause,
                  output::add));
        } catch (CancellationException over) {
          // Either the sweep has ended, or the service is stopping and will repeat the run after a
          // restart.
        } catch (WorldException damaged) {
          fail(task, "Cannot read the state to begin from: " + damaged.getMessage());
        } catch (RuntimeException | OutOfMemoryError unexpected) {
          // If it escaped, this worker would end and the sweep would wait for its run for ever.
          fail(task, SweepRun.logFault(task.job().plan, task.run(), unexpected));
        }
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  private void fail(RunQueue.Task task, String error) {
    writer.new Output(task)
        .finish(SweepRun.failed(task.job().plan, new ArrayList<>(), null, error));
  }

  private @Nullable SavedWorld stateOf(RunQueue.Job job) throws InterruptedException {
    SavedWorld state = job.state.get();
    while (state == null && job.snapshot != null) {
      if (job.over) {
        throw new CancellationException();
      }
      try {
        state = SavedWorld.of(snapshots.read(job.snapshot, Runtime.getRuntime().maxMemory()));
        job.state = new SoftReference<>(state);
      } catch (StoreException | OutOfMemoryError tryAgain) {
        Thread.sleep(RETRY_MILLIS);
      }
    }
    return state;
  }

  /**
   * The hook that a run calls between ticks. It cancels the run if the sweep has ended, and yields
   * the CPU to live worlds. The first worker never yields, so that sweeps always make progress.
   */
  private final class Pause implements Runnable {
    private final int worker;
    private final RunQueue.Job job;
    private long lookNanos = System.nanoTime();

    Pause(int worker, RunQueue.Job job) {
      this.worker = worker;
      this.job = job;
    }

    @Override
    public void run() {
      if (job.over || !running) {
        throw new CancellationException();
      }
      if (worker > 0 && System.nanoTime() - lookNanos >= 0) {
        // The wait is bounded, because the sweep cannot finish without this worker's run.
        for (int i = 0; i < MAX_SLICES_YIELDED && worker >= cores - busyWorlds.getAsInt(); i++) {
          LockSupport.parkNanos(SLICE_NANOS);
        }
        lookNanos = System.nanoTime() + SLICE_NANOS;
      }
    }
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  @Override
  public void stop() {
    running = false;
    threads.shutdownNow();
    awaited.values().forEach(end -> end.completeExceptionally(Problem.shuttingDown()));
  }
}
