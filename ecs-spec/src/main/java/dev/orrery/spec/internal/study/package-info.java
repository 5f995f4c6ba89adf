/**
 * Runs a world spec to its end, either once or as a parameter sweep over many resource values and
 * seeds.
 *
 * <p>{@link RunSchedule} performs one run, which stops after a number of ticks or when a {@link
 * Condition} holds. {@link SweepPlan} validates a sweep and numbers its runs, {@link WorldSource}
 * creates the world for each, and {@link SweepRun} performs one and holds its result.
 *
 * <p>The service and the command line both use this package. It is not API.
 */
@NullMarked
package dev.orrery.spec.internal.study;

import org.jspecify.annotations.NullMarked;
