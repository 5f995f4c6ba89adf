package dev.orrery.service.internal.store;

/**
 * How far a stored world has come.
 *
 * @param seq the number of its last journal entry
 * @param course how it advances, as JSON
 */
public record JournalHead(long tick, long seq, String course) {}
