/**
 * Records what happens to a running world, and replays it for recovery and for reads of the past.
 * Not API.
 *
 * <p>A world reports its writes and ticks to a {@code Journal}. {@code StoredJournal} passes them
 * to the store, and has a {@code Checkpointer} write periodic snapshots. {@code History} rebuilds a
 * world from a snapshot, with a {@code Replay} that applies and verifies the journal after it.
 * {@code PastReader} runs queries, such as {@code Series} and {@code EntityHistory}, on a {@code
 * Playback}, which is a private copy of the world.
 */
@NullMarked
package dev.orrery.service.internal.history;

import org.jspecify.annotations.NullMarked;
