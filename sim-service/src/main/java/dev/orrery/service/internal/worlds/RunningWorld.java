package dev.orrery.service.internal.worlds;

import dev.orrery.ecs.World;
import dev.orrery.service.internal.access.Caller;
import dev.orrery.service.internal.history.Journal;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.memory.MemoryAccount;
import dev.orrery.service.internal.memory.ReadCaches;
import dev.orrery.service.internal.store.Claim;
import dev.orrery.service.internal.store.Commit;
import dev.orrery.service.internal.store.JournalHead;
import dev.orrery.service.internal.store.Receipt;
import dev.orrery.service.internal.store.WorldLog;
import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.MeasureRead;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.commands.Read;
import dev.orrery.spec.internal.model.Simulation;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A world that is loaded in memory, run as an actor. Requests reach it through its {@link Mailbox}.
 * It has no thread of its own. Instead it runs in turns, which are short tasks on the shared {@link
 * Scheduler}. Only one turn runs at a time, and only a turn may change the simulation.
 *
 * <p>A turn serves the queued requests and then runs the ticks that are due. Each phase may last
 * for a 2 ms time slice, or for as long as the other phase last took, so that neither a flood of
 * requests nor slow ticks starve the other. If work remains, the next turn goes to the back of the
 * scheduler's queue.
 *
 * <p>A turn does not wait for a database commit. Instead each reply, including an error, is held
 * back until the writes before it are committed, so that no client sees state that a crash could
 * undo.
 */
public final class RunningWorld {
  private static final Logger log = LoggerFactory.getLogger(RunningWorld.class);
  private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  final WorldSetup setup;
  private final Simulation simulation;
  private final Journal journal;
  private final Scheduler scheduler;
  private final String release;
  private final Mailbox mailbox;
  private final List<WorldListener> listeners = new CopyOnWriteArrayList<>();
  private final CompletableFuture<WorldInfo> closed = new CompletableFuture<>();

  // Only the world's turn uses these fields.
  private final RunState runState;
  private final ReadCaches caches;
  private @Nullable Runnable cancelWake;
  private long wakeNanos;
  private boolean finishing;
  private boolean awaitingRoom;

  // Any thread may read these fields.
  private volatile WorldInfo info;
  private volatile long lastTickNanos;
  private volatile long lagNanos;
  private volatile @Nullable Closure closure;

  private record Closure(String reason, RuntimeException refusal) {}

  /**
   * The services and settings that all worlds of a process share.
   *
   * @param mailboxSize how many requests may wait for one world
   * @param release the versions of the service and its modules
   */
  record Surroundings(Scheduler scheduler, MemoryAccount memory, int mailboxSize, String release) {}

  RunningWorld(WorldSetup setup, Surroundings around) {
    String name = setup.definition().name();
    this.setup = setup;
    this.simulation = setup.simulation();
    this.journal = setup.journal();
    this.scheduler = around.scheduler;
    this.release = around.release;
    this.mailbox = new Mailbox(name, around.mailboxSize, () -> scheduler.execute(this::turn));
    this.caches = new ReadCaches(simulation, around.memory, mailbox::postChore);
    this.runState = new RunState(name, setup.runSettings(), setup.step(), scheduler.nanoTime());
    this.info = describe();
  }

  void start(List<WorldListener> following) {
    listeners.addAll(following);
    simulation.world().access().confine();
    watchForLoss();
    mailbox.endTurn(true);
  }

  /**
   * Arranges for the world to be saved in full from memory if the store turns out to have lost
   * commits.
   */
  private void watchForLoss() {
    WorldLog stored = setup.log();
    if (stored != null && setup.fault() == null) {
      stored.onNextLoss(() -> mailbox.postChore(() -> saveWhole(stored)));
    }
  }

  private void saveWhole(WorldLog stored) {
    log.warn(
        "The store has lost commits of the world '{}', as after a failover. It is saved anew from memory.",
        info.name());
    if (attempt(() -> journal.restart(() -> {})) != null) {
      stored.stall();
    }
    watchForLoss();
  }

  /** Returns the world's status as of its last tick or write. */
  public WorldInfo info() {
    return info;
  }

  /** Returns how long the last tick took. */
  public long lastTickNanos() {
    return lastTickNanos;
  }

  /** Returns how late the last tick began, or 0 if the world is not running. */
  public long lagNanos() {
    return info.status() == WorldInfo.Status.RUNNING ? lagNanos : 0;
  }

  /** Returns the simulation. Only a listener, or work passed to {@link #submit}, may use it. */
  public Simulation simulation() {
    return simulation;
  }

  /** Returns this world's listener of the given class. */
  public <T extends WorldListener> T listener(Class<T> type) {
    return listeners.stream().filter(type::isInstance).map(type::cast).findFirst().orElseThrow();
  }

  /**
   * Runs a read from within work passed to {@link #submit}. The lease is charged for the read's
   * working memory while it runs, and for its result afterwards.
   */
  public <T> T readFor(Lease lease, Supplier<T> read, ToLongFunction<T> resultBytes) {
    return caches.read(lease, () -> simulation.read(read), resultBytes);
  }

  /**
   * Whether the world could be unloaded without a client noticing: it is stored, writable, not
   * ticking and has no open streams.
   */
  boolean isAtRest() {
    return setup.log() != null
        && setup.fault() == null
        && !info.status().isAdvancing()
        && streamCount() == 0;
  }

  /**
   * Saves the world in a snapshot, and completes once that is committed. The world stays loaded.
   */
  CompletableFuture<WorldInfo> saveAll() {
    return post(reply -> answer(reply, info, journal.saveAll(this::summarise).acknowledged()));
  }

  private @Nullable String summarise(JournalHead head) {
    return runState.isAdvancing()
        ? null
        : WorldSummary.of(info, simulation).write(head.seq(), release);
  }

  /** Runs a housekeeping task in a later turn. */
  public void later(Runnable chore) {
    mailbox.postChore(chore);
  }

  /** Whether the world rejects all requests because it is being unloaded. */
  public boolean isClosed() {
    return mailbox.isClosed();
  }

  /** Returns the number of streams that are open on this world. */
  public int streamCount() {
    return listeners.stream().mapToInt(WorldListener::streamCount).sum();
  }

  /**
   * Completes with true once all writes so far are committed, so that the current state may be
   * shown to clients. Completes with false if they never will be.
   */
  public CompletableFuture<Boolean> whenStored() {
    return journal.commit().ended();
  }

  /**
   * Like {@link #whenStored}, but also commits the ticks so far, so that they cannot be run again
   * after a crash.
   */
  public CompletableFuture<Boolean> whenStoredWithTicks() {
    return journal.flush().ended();
  }

  /**
   * Runs work between two ticks. The result is held back until earlier writes are committed,
   * however long the database is unavailable.
   */
  public <T extends @Nullable Object> CompletableFuture<T> submit(Supplier<T> work) {
    return submit(work, result -> {});
  }

  /**
   * Like {@link #submit(Supplier)}, but passes the result to {@code discard} if the earlier writes
   * are never committed, so that its resources can be released.
   */
  public <T extends @Nullable Object> CompletableFuture<T> submit(
      Supplier<T> work, Consumer<T> discard) {
    return post(
        reply -> {
          T result = readable(work);
          Commit commit = journal.commit();
          var unused =
              commit
                  .ended()
                  .thenAccept(
                      stored -> {
                        if (!stored) {
                          discard.accept(result);
                        }
                        answer(reply, result, commit.acknowledged());
                      });
        });
  }

  <T> CompletableFuture<T> read(Supplier<T> work) {
    return post(reply -> answer(reply, readable(work), journal.commit().acknowledged()));
  }

  /**
   * Runs a read, and holds back its result until the ticks so far are committed as well as the
   * writes.
   */
  <T> CompletableFuture<T> readWithTicks(Supplier<T> work) {
    return post(reply -> answer(reply, readable(work), journal.flush().acknowledged()));
  }

  /**
   * Runs a read that is cheaper than a handoff to another thread. If the world is idle, the
   * caller's thread takes a turn for just this read. Otherwise it is queued as usual.
   */
  <T> CompletableFuture<T> glance(Supplier<T> work) {
    if (!mailbox.tryBeginTurn()) {
      return read(work);
    }
    CompletableFuture<T> reply = new CompletableFuture<>();
    try {
      Runnable read = () -> answer(reply, readable(work), journal.commit().acknowledged());
      asHost(() -> serve(new Mailbox.Message(read, reply)));
    } finally {
      mailbox.endTurn(false);
    }
    return reply;
  }

  /** Returns the world's status once the writes so far are committed. This bypasses the mailbox. */
  CompletableFuture<WorldInfo> describeStored() {
    WorldInfo now = info;
    return journal.commit().acknowledged().thenApply(stored -> now);
  }

  /** Applies a write between two ticks, and flushes. */
  public CompletableFuture<Outcome> write(Command command, @Nullable Claim claim) {
    String caller = Caller.currentName();
    String entry = journal.entryFor(command, caller);
    return post(
        reply ->
            answer(reply, apply(command, entry, caller, claim), journal.commit().acknowledged()));
  }

  CompletableFuture<Outcome> readThenWrite(Function<World, @Nullable Command> decide) {
    Read<@Nullable Command> read = new MeasureRead.ByCode<>(decide);
    String caller = Caller.currentName();
    return post(
        reply -> {
          Command command = readable(() -> simulation.read(() -> read.from(simulation)));
          Outcome outcome =
              command == null
                  ? Outcome.EMPTY
                  : apply(command, journal.entryFor(command, caller), caller, null);
          answer(reply, outcome, journal.commit().acknowledged());
        });
  }

  CompletableFuture<Control.Result> control(Control control, @Nullable Claim claim) {
    return post(reply -> steer(control, claim, reply));
  }

  /**
   * Rejects all requests from now on. One last turn then notifies the listeners and saves the
   * world, unless it has been deleted.
   */
  CompletableFuture<WorldInfo> close(String reason, RuntimeException refusal) {
    // Close the mailbox first, so that no request is served after the last turn. A step begun then
    // would never be answered.
    mailbox.close(refusal);
    closure = new Closure(reason, refusal);
    mailbox.wake();
    return closed;
  }

  private <T extends @Nullable Object> CompletableFuture<T> post(
      Consumer<CompletableFuture<T>> work) {
    CompletableFuture<T> reply = new CompletableFuture<>();
    mailbox.post(new Mailbox.Message(() -> work.accept(reply), reply));
    return reply;
  }

  private static <T extends @Nullable Object> void answer(
      CompletableFuture<T> reply, T result, CompletableFuture<?> stored) {
    var unused =
        stored.handle(
            (done, failure) ->
                failure == null ? reply.complete(result) : reply.completeExceptionally(failure));
  }

  private <T extends @Nullable Object> T readable(Supplier<T> work) {
    WorldSetup.Fault fault = setup.fault();
    if (fault != null && !fault.replayed()) {
      throw fault.refusal();
    }
    return work.get();
  }

  private Outcome apply(
      Command command, String entry, @Nullable String caller, @Nullable Claim claim) {
    journal.checkWritable();
    long start = scheduler.nanoTime();
    List<Throwable> failures = new ArrayList<>(0);
    Supplier<Outcome> showing =
        command.runOn(
            simulation,
            (part, first) -> {
              Supplier<Supplier<Outcome>> write = () -> part.applyTo(simulation);
              Supplier<Outcome> shown =
                  first ? simulation.write(write) : simulation.writeMore(write);
              Stream.ofNullable(attempt(simulation.world()::flush)).forEach(failures::add);
              return shown;
            });
    Throwable failure = failures.isEmpty() ? null : failures.get(0);
    // The write has taken effect, so it must be journaled even if building its reply fails.
    Outcome outcome = null;
    try {
      outcome = showing.get();
      return outcome;
    } finally {
      Outcome shown = Objects.requireNonNullElse(outcome, Outcome.EMPTY);
      Command applied = command.asApplied(shown);
      String kept = applied == null ? entry : journal.entryFor(applied, caller);
      settle(failure, () -> journal.wrote(kept, shown, scheduler.nanoTime() - start, claim));
    }
  }

  private void steer(
      Control control, @Nullable Claim claim, CompletableFuture<Control.Result> reply) {
    journal.checkWritable();
    if (control instanceof Control.Step wanted) {
      runState.beginStep(() -> new StepProgress(simulation, wanted, claim, reply));
      journal.beganStep(runState.runSettings().write());
      info = describe();
      return;
    }
    if (control instanceof Control.SetPace wanted) {
      runState.pace.change(wanted.tickRate(), scheduler.nanoTime());
    } else if (control instanceof Control.Resume) {
      runState.resume(scheduler.nanoTime());
    } else if (runState.isAdvancing()) {
      stop(null, "pause", () -> {});
    }
    acknowledge(reply, claim, null, List.of());
  }

  private void acknowledge(
      CompletableFuture<Control.Result> reply,
      @Nullable Claim claim,
      @Nullable String stoppedBy,
      List<String> warnings) {
    Control.Result result = new Control.Result(describe(), stoppedBy, warnings);
    journal.settingsChanged(runState.runSettings().write(), Receipt.of(claim, result.toOutcome()));
    info = result.world();
    answer(reply, result, journal.commit().acknowledged());
  }

  /**
   * Stops ticking, and answers any step in progress. The new status is committed atomically with
   * the tick or write that caused it, which {@code record} journals.
   */
  private void stop(WorldInfo.@Nullable Failure reason, String stoppedBy, Runnable record) {
    StepProgress step = runState.step();
    runState.stop(reason);
    journal.together(
        reason != null,
        () -> {
          record.run();
          if (step == null) {
            journal.settingsChanged(runState.runSettings().write(), null);
          } else {
            acknowledge(step.reply, step.claim, stoppedBy, step.warnings);
          }
        });
  }

  private void turn() {
    int waiting = mailbox.beginTurn();
    try {
      asHost(() -> serveAndAdvance(waiting));
    } finally {
      mailbox.endTurn(isTickDue());
    }
  }

  /**
   * Runs a turn with permission to change the world. Other code lacks it, so a bean that has kept a
   * reference to the world cannot make changes that bypass the journal.
   */
  private void asHost(Runnable turn) {
    simulation.world().access().asHost(turn);
  }

  private void serveAndAdvance(int waiting) {
    long start = scheduler.nanoTime();
    serve(waiting, start + Math.max(SLICE_NANOS, runState.isAdvancing() ? lastTickNanos : 0));
    long served = scheduler.nanoTime();
    advance(served + Math.max(SLICE_NANOS, served - start));
    if (closure != null && !finishing) {
      finish(closure);
    }
    setAlarm();
    wakeWhenJournalHasRoom();
  }

  /**
   * Schedules a turn for when a full journal has drained. Ticks that read inputs or record table
   * rows fill the journal while the store is behind, and ticking then waits.
   */
  private void wakeWhenJournalHasRoom() {
    if (!awaitingRoom && journal.isFull()) {
      awaitingRoom = true;
      var unused = journal.flush().ended().thenRun(() -> later(() -> awaitingRoom = false));
    }
  }

  private void serve(int waiting, long deadline) {
    for (int i = 0; i < waiting && (i == 0 || scheduler.nanoTime() - deadline < 0); i++) {
      Mailbox.Message message = mailbox.take();
      if (message == null) {
        return;
      }
      serve(message);
    }
  }

  private void serve(Mailbox.Message message) {
    try {
      message.work().run();
    } catch (Throwable thrown) {
      var unused =
          journal
              .commit()
              .acknowledged()
              .handle(
                  (done, away) ->
                      message.reply().completeExceptionally(away == null ? thrown : away));
    }
  }

  private void advance(long deadline) {
    while (isTickDue() && setClock()) {
      long start = scheduler.nanoTime();
      if (runState.is(WorldInfo.Status.RUNNING)) {
        lagNanos = runState.pace.takeTick(start);
      }
      Throwable failure = attempt(simulation::tick);
      long nanos = scheduler.nanoTime() - start;
      long dropped = runState.pace.takeDroppedTicks();
      listeners.forEach(listener -> listener.ticked(nanos, dropped));
      StepProgress step = runState.step();
      String ending = step == null || failure != null ? null : step.afterTick();
      if (ending != null && !ending.equals("failure")) {
        failure = attempt(simulation.tables()::end);
      }
      String stoppedBy = failure == null ? ending : null;
      settle(
          failure,
          stoppedBy == null
              ? () -> journal.ticked(nanos)
              : () -> stop(null, stoppedBy, () -> journal.ticked(nanos)));
      long end = scheduler.nanoTime();
      lastTickNanos = end - start;
      if (end - deadline >= 0) {
        return;
      }
    }
  }

  /**
   * Updates the world's wall clock, if it has one and an update is due. Returns whether the tick
   * may still run.
   */
  private boolean setClock() {
    String clock = setup.definition().clock();
    if (clock == null || !runState.isClockDue(scheduler.nanoTime())) {
      return true;
    }
    Command set =
        new Command.SetClock(clock, Instant.now().truncatedTo(ChronoUnit.MILLIS).toString());
    // While the database is unavailable this write fails, and the world keeps ticking with the last
    // time that was journaled.
    if (attempt(() -> apply(set, journal.entryFor(set, null), null, null)) == null) {
      runState.noteClockSet(scheduler.nanoTime());
    }
    return isTickDue();
  }

  private boolean isTickDue() {
    return closure == null && runState.isTickDue(scheduler.nanoTime()) && !journal.isFull();
  }

  /**
   * Runs work and returns what it throws, or null. Errors are caught too, so that they fail this
   * world and no other.
   */
  private static @Nullable Throwable attempt(Runnable work) {
    try {
      work.run();
      return null;
    } catch (Throwable thrown) {
      return thrown;
    }
  }

  /**
   * Journals a tick or a write, and then notifies the listeners. The order matters, because their
   * events wait for its commit.
   */
  private void settle(@Nullable Throwable failure, Runnable record) {
    if (failure == null) {
      record.run();
    } else {
      fail(failure, record);
    }
    Throwable afterwards =
        attempt(
            () -> {
              simulation
                  .world()
                  .access()
                  .publishChanges(() -> listeners.forEach(WorldListener::flushed));
              caches.recount();
              journal.keepHouse();
            });
    if (afterwards != null) {
      fail(afterwards, () -> {});
    }
    info = describe();
    if (failure != null || afterwards != null) {
      listeners.forEach(WorldListener::failed);
    }
  }

  private void fail(Throwable thrown, Runnable record) {
    stop(
        WorldInfo.Failure.logged(info.name(), simulation.world().getTick(), thrown),
        "failure",
        record);
  }

  /**
   * Keeps exactly one timer set for the next tick while the world is running, and none otherwise.
   */
  private void setAlarm() {
    boolean wanted = closure == null && runState.is(WorldInfo.Status.RUNNING);
    if (cancelWake != null && (!wanted || wakeNanos != runState.pace.dueNanos())) {
      cancelWake.run();
      cancelWake = null;
    }
    if (wanted && cancelWake == null) {
      wakeNanos = runState.pace.dueNanos();
      cancelWake = scheduler.wakeAt(wakeNanos, mailbox::wake);
    }
  }

  private void finish(Closure how) {
    finishing = true;
    caches.close();
    // Closing the mailbox may have dropped a queued save for an earlier loss of commits, so listen
    // for the loss again.
    watchForLoss();
    StepProgress step = runState.step();
    if (step != null) {
      step.reply.completeExceptionally(how.refusal);
    }
    listeners.forEach(listener -> listener.closed(how.reason));
    try {
      answer(closed, info, journal.saveAll(this::summarise).acknowledged());
    } catch (RuntimeException | OutOfMemoryError e) {
      closed.completeExceptionally(e);
    }
  }

  private WorldInfo describe() {
    return WorldInfo.of(setup.definition(), simulation, runState.runSettings());
  }
}
