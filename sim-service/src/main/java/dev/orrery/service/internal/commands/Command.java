package dev.orrery.service.internal.commands;

import dev.orrery.spec.internal.model.Simulation;
import java.util.function.Supplier;

/** A write to a world. It is parsed off the world's thread, and applied there all or nothing. */
public sealed interface Command
    permits EntityCommand, DefinitionCommand, TreeCommand, GraphCommand, RuleCommand {
  /** Applies the write, and returns how to show its outcome once the world has been flushed. */
  Supplier<Outcome> applyTo(Simulation simulation);
}
