package dev.orrery.service.internal.worlds;

import dev.orrery.ecs.WorldException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The state machine of a world in memory: running, paused, stepping or failed. It decides when the
 * next tick is due. It is not thread-safe, and only the world's turn uses it.
 */
final class RunState {
  final Pace pace;
  private final String world;
  private WorldInfo.Status status;
  private WorldInfo.@Nullable Failure failure;
  private @Nullable StepProgress step;

  /**
   * When the world's wall clock was last set, or null if it has not been set since the world last
   * stopped.
   */
  private @Nullable Long clockSetNanos;

  /**
   * Starts from stored settings. If they record a step in progress but no progress object is given,
   * the world starts paused.
   */
  RunState(String world, RunSettings runSettings, @Nullable StepProgress step, long nowNanos) {
    this.world = world;
    this.pace = new Pace(runSettings.tickRate(), nowNanos);
    this.status =
        runSettings.step() != null && step == null ? WorldInfo.Status.PAUSED : runSettings.status();
    this.failure = runSettings.error();
    this.step = step;
  }

  RunSettings runSettings() {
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

  /** Stops the world: as failed if a failure is given, and otherwise as paused. */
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
