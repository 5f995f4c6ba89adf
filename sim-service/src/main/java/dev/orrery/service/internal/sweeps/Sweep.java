package dev.orrery.service.internal.sweeps;

import dev.orrery.spec.internal.data.Json;

/**
 * How far a sweep has come.
 *
 * @param id tells it from an earlier one of the same name
 * @param done the runs that have ended, failed ones too
 */
record Sweep(String name, long id, int total, int done, int failed) {
  boolean isRunning() {
    return done < total;
  }

  Object describe() {
    return Json.object(
        "name",
        name,
        "status",
        isRunning() ? "running" : "done",
        "total",
        total,
        "done",
        done,
        "failed",
        failed);
  }
}
