/** The life of worlds: their registry, mailboxes, pace and routes. Not API. */
@NullMarked
package dev.orrery.service.internal.worlds;

import org.jspecify.annotations.NullMarked;
