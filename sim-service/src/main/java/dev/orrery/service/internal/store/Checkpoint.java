package dev.orrery.service.internal.store;

/**
 * The metadata of a stored snapshot, including its position in a world's history.
 *
 * @param seq the sequence number of the last journal entry that it includes
 * @param weight its size in bytes, plus that of the journal since the previous checkpoint
 * @param writtenBy the versions of the service and its modules
 */
public record Checkpoint(long id, long tick, long seq, long weight, String writtenBy) {}
