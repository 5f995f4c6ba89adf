package dev.orrery.service.internal.streams;

import java.util.List;

/**
 * Where a subscriber begins in a feed.
 *
 * @param cursor the number of the first event of the backlog that it gets
 * @param prelude what it gets before that: a reset, the initial state and a sync; or nothing
 */
record StartPosition(Backlog backlog, long cursor, List<Event> prelude) {}
