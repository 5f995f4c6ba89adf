package dev.orrery.service.internal.store;

/**
 * The latest position of a world's journal, with its current run settings.
 *
 * @param seq the sequence number of the last journal entry
 * @param runSettings the world's {@code RunSettings}, as JSON
 */
public record JournalHead(long tick, long seq, String runSettings) {}
