/**
 * Turns world specs into running worlds.
 *
 * <p>{@link WorldDefinition} parses a spec and builds a {@link Simulation}, which is an engine
 * world together with its rules, prefabs, groups and other definitions. {@link SavedWorld} saves
 * and restores a simulation, and {@link Origin} keeps the spec text for restarts. {@link
 * WorldLimits} and {@link MemoryGuard} bound its size.
 *
 * <p>Spawning has three stages: an {@link EntitySpec} is compiled to a {@link SpawnPlan}, evaluated
 * to an {@link EvaluatedSpec}, and spawned by {@link RequestSpawner}. {@link Filters}, {@link
 * PrefabCatalog}, {@link LayerSpecs}, {@link RecordedTables} and {@link Players} each implement one
 * section of a spec.
 *
 * <p>This package is shared with the service and is not API.
 */
@NullMarked
package dev.orrery.spec.internal.model;

import org.jspecify.annotations.NullMarked;
