package dev.orrery.service.internal.worlds;

import dev.orrery.ecs.WorldException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A world's status, and so when its next tick is due. Only the world's turn uses it. */
final class RunState {
  final Pace pace;
  private final String world;
  private WorldInfo.Status status;
  private WorldInfo.@Nullable Failure failure;
  private @Nullable StepProgress step;

  /** When the world's clock was set; null if not since it last stood still. */
  private @Nullable Long clockSetNanos;

  /** If the course is that of a step, the world is paused unless it is given the rest of that. */
  RunState(String world, RunSettings course, @Nullable StepProgress step, long nowNanos) {
    this.world = world;
    this.pace = new Pace(course.tickRate(), nowNanos);
    this.status = course.step() != null && step == null ? WorldInfo.Status.PAUSED : course.status();
    this.failure = course.error();
    this.step = step;
  }

  RunSettings course() {
    return new RunSettings(status, pace.tickRate(), failure, step == null ? null : step.plan);
  }

  boolean is(WorldInfo.Status wanted) {
    return status == wanted;
  }

  boolean isAdvancing() {
    return status.isAdvancing();
  }

  boolean isTickDue(long nowNanos) {
    return is(WorldInfo.Status.STEPPING) || (is(WorldInfo.Status.RUNNING) && pace.isDue(nowNanos));
  }

  boolean isClockDue(long nowNanos) {
    return clockSetNanos == null || nowNanos - clockSetNanos >= TimeUnit.SECONDS.toNanos(1);
  }

  void noteClockSet(long nowNanos) {
    clockSetNanos = nowNanos;
  }

  /** The step under way, or null. */
  @Nullable StepProgress step() {
    return step;
  }

  void beginStep(Supplier<StepProgress> wanted) {
    checkNot(WorldInfo.Status.RUNNING, "step");
    checkNot(WorldInfo.Status.STEPPING, "step");
    step = wanted.get();
    status = WorldInfo.Status.STEPPING;
    failure = null;
  }

  void resume(long nowNanos) {
    checkNot(WorldInfo.Status.STEPPING, "resume");
    if (status != WorldInfo.Status.RUNNING) {
      pace.restart(nowNanos);
      status = WorldInfo.Status.RUNNING;
      failure = null;
    }
  }

  /** Pauses, or fails if there is a reason. */
  void stop(WorldInfo.@Nullable Failure reason) {
    status = reason == null ? WorldInfo.Status.PAUSED : WorldInfo.Status.FAILED;
    failure = reason;
    step = null;
    clockSetNanos = null;
  }

  private void checkNot(WorldInfo.Status wrong, String operation) {
    if (status == wrong) {
      throw WorldException.conflict(
          "Cannot %s the world '%s': it is %s. Pause it first."
              .formatted(operation, world, status));
    }
  }
}
