/**
 * Saves, restores, digests and weighs all that decides a world's future.
 *
 * <p>That data comes in parts, and each part implements {@code WorldState} in one file: how it is
 * copied, written, read and restored, what it adds to the {@code Checksum}, and how much memory it
 * takes. {@code WorldStates} does each of these for all parts. A new kind of state is a new part,
 * listed in the world and in {@code SnapshotFormat}.
 *
 * <p>Taking a snapshot only copies arrays into a {@code WorldImage}, which any thread may then
 * write through a {@code SnapshotOutput}. A {@code SnapshotInput} trusts no byte: it checks the
 * digest first, and charges all that it allocates to a budget. {@code docs/snapshots.md} gives the
 * format.
 */
@NullMarked
package dev.orrery.ecs.internal.snapshots;

import org.jspecify.annotations.NullMarked;
