/** Who may use the routes: tokens, tickets, and the guards against other sites. Not API. */
@NullMarked
package dev.orrery.service.internal.access;

import org.jspecify.annotations.NullMarked;
