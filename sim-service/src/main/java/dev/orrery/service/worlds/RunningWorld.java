package dev.orrery.service.worlds;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.commands.Command;
import dev.orrery.service.commands.Outcome;
import dev.orrery.spec.model.Simulation;
import dev.orrery.spec.model.WorldDefinition;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One world behind its mailbox. It has no thread of its own, but takes turns on the scheduler's.
 *
 * <p>A turn serves the requests that wait and then runs the ticks that are due. Each half may go on
 * for a short slice, or for as long as the other last took, so that neither a flood of requests nor
 * slow ticks starve the other. Then the world goes to the back of the line.
 */
public final class RunningWorld {
  private static final Logger log = LoggerFactory.getLogger(RunningWorld.class);
  private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  private final String name;
  private final String description;
  private final Simulation simulation;
  private final Scheduler scheduler;
  private final Mailbox mailbox;
  private final Pace pace;
  private final List<WorldListener> listeners = new CopyOnWriteArrayList<>();
  private final CompletableFuture<WorldInfo> closed = new CompletableFuture<>();

  // Only a turn uses these.
  private WorldInfo.Status status;
  private WorldInfo.@Nullable Failure failure;
  private @Nullable Stepping step;
  private @Nullable Runnable cancelWake;
  private long wakeNanos;

  // Any thread reads these.
  private volatile WorldInfo info;
  private volatile long lastTickNanos;
  private volatile long lagNanos;
  private volatile @Nullable Closure closure;

  private record Closure(String reason, RuntimeException refusal) {}

  RunningWorld(
      WorldDefinition definition,
      WorldDefinition.Built built,
      Scheduler scheduler,
      int mailboxSize) {
    this.name = definition.name();
    this.description = definition.description();
    this.simulation = built.simulation();
    this.scheduler = scheduler;
    this.mailbox = new Mailbox(name, mailboxSize, () -> scheduler.execute(this::turn));
    this.pace = new Pace(definition.tickRate(), scheduler.nanoTime());
    this.status = definition.paused() ? WorldInfo.Status.PAUSED : WorldInfo.Status.RUNNING;
    this.info = describe();
    if (built.failure() != null) {
      fail(built.failure());
    }
  }

  void start(List<WorldListener.Factory> factories) {
    factories.forEach(factory -> listeners.add(factory.listenTo(this)));
    mailbox.wake();
  }

  /** The world as of its last tick or write. */
  public WorldInfo info() {
    return info;
  }

  /** How long its last tick took. */
  public long lastTickNanos() {
    return lastTickNanos;
  }

  /** How late its last tick began; 0 unless it is running. */
  public long lagNanos() {
    return info.status() == WorldInfo.Status.RUNNING ? lagNanos : 0;
  }

  /** The world itself, which only a listener or work given to {@link #submit} may use. */
  public Simulation simulation() {
    return simulation;
  }

  /** Its listener of this class. */
  public <T extends WorldListener> T listener(Class<T> type) {
    return listeners.stream().filter(type::isInstance).map(type::cast).findFirst().orElseThrow();
  }

  /** Does work between two ticks. */
  public <T extends @Nullable Object> CompletableFuture<T> submit(Supplier<T> work) {
    CompletableFuture<T> reply = new CompletableFuture<>();
    mailbox.post(new Mailbox.Letter(() -> reply.complete(work.get()), reply));
    return reply;
  }

  CompletableFuture<Outcome> write(Command command) {
    return submit(
        () -> {
          World world = simulation.world();
          Supplier<Outcome> outcome = simulation.write(() -> command.applyTo(simulation));
          settle(world::flush);
          return outcome.get();
        });
  }

  CompletableFuture<Control.Result> control(Control control) {
    CompletableFuture<Control.Result> reply = new CompletableFuture<>();
    mailbox.post(new Mailbox.Letter(() -> apply(control, reply), reply));
    return reply;
  }

  /** Refuses all requests from now on, and tells the listeners in one last turn. */
  CompletableFuture<WorldInfo> close(String reason, RuntimeException refusal) {
    // In this order no request is served after the last turn, where a step would never be answered.
    mailbox.close(refusal);
    closure = new Closure(reason, refusal);
    mailbox.wake();
    return closed;
  }

  private void apply(Control control, CompletableFuture<Control.Result> reply) {
    if (control instanceof Control.Step wanted) {
      checkNot(WorldInfo.Status.RUNNING, "step");
      checkNot(WorldInfo.Status.STEPPING, "step");
      step = new Stepping(simulation, wanted, reply);
      become(WorldInfo.Status.STEPPING, null);
      return;
    }
    if (control instanceof Control.SetPace wanted) {
      pace.change(wanted.tickRate(), scheduler.nanoTime());
      info = describe();
    } else if (control instanceof Control.Resume && status != WorldInfo.Status.RUNNING) {
      checkNot(WorldInfo.Status.STEPPING, "resume");
      pace.restart(scheduler.nanoTime());
      become(WorldInfo.Status.RUNNING, null);
    } else if (control instanceof Control.Pause && status != WorldInfo.Status.FAILED) {
      stop(null, "pause");
    }
    reply.complete(new Control.Result(info, null));
  }

  private void checkNot(WorldInfo.Status wrong, String operation) {
    if (status == wrong) {
      throw WorldException.conflict(
          "Cannot %s the world '%s': it is %s. Pause it first.".formatted(operation, name, status));
    }
  }

  private void become(WorldInfo.Status next, WorldInfo.@Nullable Failure reason) {
    status = next;
    failure = reason;
    info = describe();
  }

  private void stop(WorldInfo.@Nullable Failure reason, String stoppedBy) {
    become(reason == null ? WorldInfo.Status.PAUSED : WorldInfo.Status.FAILED, reason);
    if (step != null) {
      step.reply.complete(new Control.Result(info, stoppedBy));
      step = null;
    }
  }

  private void turn() {
    int waiting = mailbox.beginTurn();
    try {
      long start = scheduler.nanoTime();
      serve(waiting, start + Math.max(SLICE_NANOS, isAdvancing() ? lastTickNanos : 0));
      long served = scheduler.nanoTime();
      advance(served + Math.max(SLICE_NANOS, served - start));
      if (closure != null) {
        finish(closure);
      }
      setAlarm();
    } finally {
      mailbox.endTurn(isTickDue());
    }
  }

  private void serve(int waiting, long deadline) {
    for (int i = 0; i < waiting && (i == 0 || scheduler.nanoTime() - deadline < 0); i++) {
      Mailbox.Letter letter = mailbox.take();
      if (letter == null) {
        return;
      }
      try {
        letter.work().run();
      } catch (Throwable thrown) {
        letter.reply().completeExceptionally(thrown);
      }
    }
  }

  private void advance(long deadline) {
    while (isTickDue()) {
      long start = scheduler.nanoTime();
      if (status == WorldInfo.Status.RUNNING) {
        lagNanos = pace.takeTick(start);
      }
      settle(simulation::tick);
      long end = scheduler.nanoTime();
      lastTickNanos = end - start;
      listeners.forEach(listener -> listener.ticked(end - start));
      String stoppedBy = step == null ? null : step.afterTick();
      if (stoppedBy != null) {
        stop(null, stoppedBy);
      }
      if (end - deadline >= 0) {
        return;
      }
    }
  }

  private boolean isAdvancing() {
    return closure == null
        && (status == WorldInfo.Status.RUNNING || status == WorldInfo.Status.STEPPING);
  }

  private boolean isTickDue() {
    return isAdvancing()
        && (status == WorldInfo.Status.STEPPING || pace.isDue(scheduler.nanoTime()));
  }

  /** Runs a tick or a flush. Whatever it throws fails this world, and no other. */
  private void settle(Runnable work) {
    try {
      try {
        work.run();
      } finally {
        listeners.forEach(WorldListener::flushed);
      }
      info = describe();
    } catch (Throwable thrown) {
      fail(thrown);
    }
  }

  private void fail(Throwable thrown) {
    if (thrown instanceof SystemFailedException e) {
      // A refusal, such as a rule past a limit, is told in full by its message.
      log.warn(
          "The world '{}' failed. {}",
          name,
          e.getMessage(),
          e.getCause() instanceof WorldException ? null : e.getCause());
      stop(
          new WorldInfo.Failure(e.getTick(), e.getSystem(), requireNonNull(e.getMessage())),
          "failure");
    } else {
      log.warn("The world '{}' failed", name, thrown);
      stop(
          new WorldInfo.Failure(
              simulation.world().getTick(),
              "",
              "The tick failed inside the service. Its log says why."),
          "failure");
    }
  }

  /** Keeps one alarm set for the next tick of a running world, and none for any other. */
  private void setAlarm() {
    boolean wanted = isAdvancing() && status == WorldInfo.Status.RUNNING;
    if (cancelWake != null && (!wanted || wakeNanos != pace.dueNanos())) {
      cancelWake.run();
      cancelWake = null;
    }
    if (wanted && cancelWake == null) {
      wakeNanos = pace.dueNanos();
      cancelWake = scheduler.wakeAt(wakeNanos, mailbox::wake);
    }
  }

  private void finish(Closure how) {
    if (!closed.isDone()) {
      if (step != null) {
        step.reply.completeExceptionally(how.refusal);
      }
      listeners.forEach(listener -> listener.closed(how.reason));
      closed.complete(info);
    }
  }

  private WorldInfo describe() {
    World world = simulation.world();
    return new WorldInfo(
        name,
        description,
        status,
        world.getTick(),
        world.getTime(),
        pace.tickRate(),
        world.getDt(),
        world.getSeed(),
        simulation.entityCount(),
        failure);
  }
}
