/**
 * Stores worlds in SQLite or PostgreSQL: their journals, snapshots, table rows and idempotency
 * receipts. Not API.
 *
 * <p>{@code Database} runs transactions, and {@code WorldStore} is the entry point for worlds. Each
 * loaded world adds its changes to a {@code WorldLog} without blocking. The {@code Committer}
 * thread writes the batches of all worlds in shared transactions, and a {@code Commit} lets a reply
 * wait until its changes are durable. {@code Receipts} makes retried requests idempotent, and the
 * {@code Janitor} deletes old data in the background.
 */
@NullMarked
package dev.orrery.service.internal.store;

import org.jspecify.annotations.NullMarked;
