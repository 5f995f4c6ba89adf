/**
 * The one way by which entities are spawned, changed and despawned.
 *
 * <p>A write names a {@code Bundle}: the components that it sets or removes. {@code Writer} and
 * {@code Spawner} look up the {@code WritePlan} for the bundle and the entity's table, which says
 * where the row goes and which columns get values, and decide when the write happens.
 *
 * <p>If that is now, {@code TableWriter} carries out the plan. Otherwise the bundle keeps the
 * values, the entity's id goes to the {@code CommandBuffer}, and {@code PendingCommands} marks the
 * row so that later writes keep their order. When the system ends, {@code CommandApplier} hands
 * each run of like commands to the same {@code TableWriter} and the same plans, which move it
 * column by column.
 *
 * <p>The fields of a record, from a {@code ComponentHandle} or {@code TypedSpawns}, are stored
 * straight into the {@code Destination} that the writer chose. Plain data, from {@code NamedWrites}
 * or a blueprint's {@code SpawnTemplate}, first goes to the bundle's free row, the <i>draft</i>.
 *
 * <p>Modules attach {@code Hooks} to components: checks, indexes and reactions. A write of such a
 * <i>guarded</i> component runs in one of the {@code Transactions}, so that a refusal leaves no
 * trace. References can also tie entities into {@code Families}, which the {@code Despawner}
 * despawns together. {@code WritePath} builds all these parts.
 */
@NullMarked
package dev.orrery.ecs.internal.writes;

import org.jspecify.annotations.NullMarked;
