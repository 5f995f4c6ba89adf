package dev.orrery.service.internal.sweeps;

import dev.orrery.service.internal.commands.Outcome;
import dev.orrery.service.internal.store.Claim;
import dev.orrery.service.internal.store.Daemons;
import dev.orrery.service.internal.store.Database;
import dev.orrery.service.internal.store.StoreException;
import dev.orrery.service.internal.store.UnpausedLifecycle;
import dev.orrery.service.internal.worlds.WorldFactory;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does the runs of sweeps, on the cores that live worlds are not using. */
public final class Sweeps implements UnpausedLifecycle {
  private static final Logger log = LoggerFactory.getLogger(Sweeps.class);
  private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
  private static final int MAX_SLICES_YIELDED = 20;
  private static final long RETRY_MILLIS = 1000;

  final SweepTable table;
  private final WorldFactory factory;
  private final IntSupplier busyWorlds;
  private final Supplier<Share> share;
  private final Agenda agenda;
  private final int cores = Runtime.getRuntime().availableProcessors();
  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(cores + 1, Daemons.named("orrery-sweep-"));
  private volatile boolean running;

  /**
   * Goes on with the sweeps of this database once it is started.
   *
   * @param busyWorlds how many live worlds are using a core at this moment
   */
  public Sweeps(
      Database database, WorldFactory factory, IntSupplier busyWorlds, Supplier<Share> share) {
    this.table = new SweepTable(database);
    this.factory = factory;
    this.busyWorlds = busyWorlds;
    this.share = share;
    this.agenda = new Agenda(table);
  }

  Outcome submit(Plan plan, @Nullable Claim claim) {
    plan.check(factory);
    Outcome sweep = table.add(plan, claim);
    refresh();
    return sweep;
  }

  void delete(String name) {
    table.delete(table.get(name));
    refresh();
  }

  private void refresh() {
    try {
      agenda.refresh(share.get());
    } catch (StoreException storeAway) {
      // It is tried again every second.
    } catch (RuntimeException | OutOfMemoryError e) {
      log.error("Cannot read the sweeps", e);
    }
  }

  @Override
  public void start() {
    running = true;
    var unused = threads.scheduleWithFixedDelay(this::refresh, 0, 1, TimeUnit.SECONDS);
    IntStream.range(0, cores).forEach(worker -> threads.execute(() -> work(worker)));
  }

  private void work(int worker) {
    try {
      while (running) {
        Agenda.Task task = agenda.take();
        Pause pause = new Pause(worker, task.job());
        try {
          store(task.job(), Run.of(task.job().plan, task.run(), factory, pause));
        } catch (CancellationException over) {
          // Its sweep is deleted, or a restart will run it again.
        }
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  private void store(Agenda.Job job, Run run) throws InterruptedException {
    while (!job.over) {
      try {
        table.finish(job.id, run);
        return;
      } catch (StoreException | OutOfMemoryError tryAgain) {
        Thread.sleep(RETRY_MILLIS);
      }
    }
  }

  /** What a run does between ticks. The first worker never waits, so that sweeps always end. */
  private final class Pause implements Runnable {
    private final int worker;
    private final Agenda.Job job;
    private long lookNanos = System.nanoTime();

    Pause(int worker, Agenda.Job job) {
      this.worker = worker;
      this.job = job;
    }

    @Override
    public void run() {
      if (job.over || !running) {
        throw new CancellationException();
      }
      if (worker > 0 && System.nanoTime() - lookNanos >= 0) {
        // Not without end either: the run that this worker holds is needed too.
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
  }
}
