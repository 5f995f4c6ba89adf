package dev.orrery.spec.internal.commands;

import dev.orrery.spec.internal.model.Simulation;

/**
 * A read-only request to a world, which is answered between two ticks.
 *
 * @param <R> the result, which is immutable so that it can be encoded on another thread
 */
public sealed interface Read<R>
    permits EntityRead, DefinitionRead, TreeRead, GraphRead, MeasureRead {
  /** Computes the result from the simulation's current state. */
  R from(Simulation simulation);
}
