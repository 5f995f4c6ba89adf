/**
 * Runs parameter sweeps: one world spec, executed many times over a grid of resource values and
 * seeds. Not API.
 *
 * <p>{@code SweepController} has the HTTP routes. {@code Sweeps} owns the worker threads, which
 * take runs from the {@code RunQueue} and pass their output to the {@code RunWriter}. {@code
 * SweepTable} keeps sweeps and results in the database. In a cluster, a {@code NodeShare} selects
 * the runs that this node executes.
 */
@NullMarked
package dev.orrery.service.internal.sweeps;

import org.jspecify.annotations.NullMarked;
