package dev.orrery.spec.internal.commands;

import dev.orrery.spec.internal.model.Simulation;

/**
 * A question to a world, answered between two ticks.
 *
 * @param <R> the answer, which is immutable so that it can be encoded on another thread
 */
public sealed interface Read<R>
    permits EntityRead, DefinitionRead, TreeRead, GraphRead, MeasureRead {
  /** Answers it. */
  R from(Simulation simulation);
}
