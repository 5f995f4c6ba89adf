package dev.orrery.service.internal.store;

/**
 * A line of a journal.
 *
 * @param tick the last tick before it
 * @param outcome what applying it again must give
 */
public record JournalEntry(long seq, long tick, String text, String outcome) {}
