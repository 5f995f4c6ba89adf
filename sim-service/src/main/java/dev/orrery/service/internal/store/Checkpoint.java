package dev.orrery.service.internal.store;

/**
 * A stored snapshot, and its place in a world's history.
 *
 * @param seq the last journal entry that it includes
 * @param weight its bytes, and those of the journal since the checkpoint before
 * @param writtenBy the versions of the service and its modules
 */
public record Checkpoint(long id, long tick, long seq, long weight, String writtenBy) {}
