package dev.orrery.service.internal.access;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;

/**
 * What a request has shown of its sender.
 *
 * @param subject that of a valid JWT, or null
 * @param ticket a player's ticket, which only its world can check; null on any route but a player's
 * @param isRejected whether it has a bearer token that does not hold
 */
public record Caller(
    boolean reads,
    boolean writes,
    @Nullable String subject,
    @Nullable PlayerTicket ticket,
    boolean isRejected) {
  static final String ATTRIBUTE = Caller.class.getName();

  /** That of a request for one of our routes. */
  public static Caller of(HttpServletRequest request) {
    return (Caller) requireNonNull(request.getAttribute(ATTRIBUTE));
  }
}
