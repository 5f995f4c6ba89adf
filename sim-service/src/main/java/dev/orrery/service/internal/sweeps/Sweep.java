package dev.orrery.service.internal.sweeps;

import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.study.SweepPlan;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The progress of a sweep, as read from its database row.
 *
 * @param id distinguishes the sweep from an earlier one of the same name
 * @param done the number of runs that have ended, including failed ones
 * @param snapshot the id of the snapshot that its runs start from, or null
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

  /** Like {@link #describe()}, and adds the plan's warnings if there are any. */
  Map<String, @Nullable Object> describe(SweepPlan plan) {
    Map<String, @Nullable Object> sweep = describe();
    if (!plan.warnings().isEmpty()) {
      sweep.put("warnings", plan.warnings());
    }
    return sweep;
  }
}
