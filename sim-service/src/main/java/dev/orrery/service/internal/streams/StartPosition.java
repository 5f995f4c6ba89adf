package dev.orrery.service.internal.streams;

import java.util.List;

/**
 * The position at which a subscriber starts reading a feed.
 *
 * @param cursor the number of the first event to read from the backlog
 * @param prelude the events to send before that: a reset, any initial state and a sync, or none
 *     when resuming
 */
record StartPosition(Backlog backlog, long cursor, List<Event> prelude) {}
