/**
 * Players: joining, calls, and the streams of what each may see. A world's {@code PlayerHost} works
 * out the views on the world's turn. Each {@code PlayerStream} compares them with what it has last
 * sent, on a stream thread. Not API.
 */
@NullMarked
package dev.orrery.service.internal.players;

import org.jspecify.annotations.NullMarked;
