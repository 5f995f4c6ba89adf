package dev.orrery.service.internal.access;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/**
 * What a request has shown of its sender.
 *
 * @param subject that of a valid JWT, or null
 * @param ticket a player's ticket, which only its world can check; null on any route but a player's
 * @param isRejected whether it has a bearer token that does not hold
 * @param name what a history calls it, which is no secret; null if nothing is known
 */
public record Caller(
    boolean reads,
    boolean writes,
    @Nullable String subject,
    @Nullable PlayerTicket ticket,
    boolean isRejected,
    @Nullable String name) {
  /** The size of a body on a player's route. */
  public static final int MAX_PLAYERS_BODY_BYTES = 8 << 10;

  static final String ATTRIBUTE = Caller.class.getName();

  /** That of a request for one of our routes. */
  public static Caller of(HttpServletRequest request) {
    return (Caller) requireNonNull(request.getAttribute(ATTRIBUTE));
  }

  /**
   * The name of whom this thread is serving, on one of our routes or on one of an application
   * around the service; null if that is not known.
   */
  public static @Nullable String currentName() {
    if (RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes current
        && current.getRequest().getAttribute(ATTRIBUTE) instanceof Caller caller
        && (caller.name != null || caller.ticket != null)) {
      return caller.name;
    }
    Authentication user = SecurityContextHolder.getContext().getAuthentication();
    boolean known =
        user != null
            && !(user instanceof AnonymousAuthenticationToken)
            && !CallerFilter.isOwn(user);
    return known ? requireNonNull(user).getName() : null;
  }
}
