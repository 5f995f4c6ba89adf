/**
 * Server-Sent Events. A {@code EventFeed} observes one filter on the world's turn and hands
 * immutable batches to its {@code Backlog}, which encodes them once on another thread. Each {@code
 * Subscriber} is a cursor into that backlog, and writes without blocking. Listeners in this process
 * are {@code Subscriptions}. Not API.
 */
@NullMarked
package dev.orrery.service.internal.streams;

import org.jspecify.annotations.NullMarked;
