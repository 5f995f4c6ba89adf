package dev.orrery.service.internal.sweeps;

import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.study.SweepPlan;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far a sweep has come.
 *
 * @param id tells it from an earlier one of the same name
 * @param done the runs that have ended, failed ones too
 * @param snapshot the id of the snapshot from which its runs go on, or null
 */
record Sweep(
    String name,
    long id,
    int total,
    int done,
    int failed,
    boolean stopped,
    @Nullable Long snapshot) {
  boolean isRunning() {
    return done < total && !stopped;
  }

  Map<String, @Nullable Object> describe() {
    return Json.object(
        "name",
        name,
        "status",
        isRunning() ? "running" : stopped ? "stopped" : "done",
        "total",
        total,
        "done",
        done,
        "failed",
        failed);
  }

  /** The same with its plan's warnings, if there are any. */
  Map<String, @Nullable Object> describe(SweepPlan plan) {
    Map<String, @Nullable Object> sweep = describe();
    if (!plan.warnings().isEmpty()) {
      sweep.put("warnings", plan.warnings());
    }
    return sweep;
  }
}
