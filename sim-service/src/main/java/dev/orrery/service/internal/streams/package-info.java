/**
 * Delivers the events and frames of worlds to HTTP clients as Server-Sent Events, and events to
 * in-process listeners.
 *
 * <p>An {@link EventFeed} observes one {@link Topic} on the world's thread, and appends immutable
 * batches to its {@link Backlog}, which encodes them once on a stream thread. Each {@link
 * Subscriber} is a cursor into that backlog, and writes through a non-blocking {@link Connection}.
 * A {@link FrameClient} sends whole frames instead. {@link Streams} owns the shared threads and
 * budgets, and {@link Subscriptions} serves the in-process listeners.
 *
 * <p>"The world's thread" means whichever pool thread is running that world at the time. Not API.
 */
@NullMarked
package dev.orrery.service.internal.streams;

import org.jspecify.annotations.NullMarked;
