package dev.orrery.service.internal.store;

/**
 * One entry of a world's journal.
 *
 * @param tick the last tick that ran before the entry
 * @param outcome the result that a replay of the entry must reproduce
 */
public record JournalEntry(long seq, long tick, String text, String outcome) {}
