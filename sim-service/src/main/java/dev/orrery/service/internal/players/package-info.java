/**
 * Multiplayer support: joining a world, calling its rules, and streaming what each player may see.
 * {@link PlayerController} has the routes. Each world's {@link PlayerHost} computes the views on
 * the world's thread, and tracks connections in {@link PlayerPresence}. Each {@link PlayerStream}
 * compares the views with those it last sent, on a stream thread, and sends a {@link ViewDelta}.
 * Not API.
 */
@NullMarked
package dev.orrery.service.internal.players;

import org.jspecify.annotations.NullMarked;
