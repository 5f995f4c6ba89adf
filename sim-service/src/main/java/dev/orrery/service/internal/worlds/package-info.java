/**
 * Runs the worlds of this process: creates, loads, ticks, unloads and deletes them. Not API.
 *
 * <p>Controllers call {@code Worlds}, which {@code LocalWorlds} implements. The {@code
 * WorldRegistry} holds a {@code WorldEntry} for each name. A world is either loaded, as a {@code
 * RunningWorld}, or asleep, which means that it exists only in the store. The {@code SleepPolicy}
 * unloads idle worlds, and {@code WorldArchive} and {@code Recovery} load them again.
 *
 * <p>A loaded world is an actor. Requests queue in its {@code Mailbox}, and it works in turns:
 * short tasks on a shared thread pool, one at a time, that serve requests and run the ticks that
 * are due.
 */
@NullMarked
package dev.orrery.service.internal.worlds;

import org.jspecify.annotations.NullMarked;
