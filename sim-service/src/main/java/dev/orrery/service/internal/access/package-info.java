/**
 * Authentication and authorization for the HTTP routes. {@link SecurityChain} runs the filters:
 * {@link SiteGuard} blocks requests from foreign web pages, and {@link CallerFilter} identifies the
 * {@link Caller} by a {@link Token}, a JWT, a stream {@link Ticket} or a {@link PlayerTicket}.
 * {@link Routes} says what each path requires, and {@link ExposureCheck} prevents an unprotected
 * start on a public address. Not API.
 */
@NullMarked
package dev.orrery.service.internal.access;

import org.jspecify.annotations.NullMarked;
