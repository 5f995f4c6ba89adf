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
 * The identity and permissions of a request's sender, as determined by {@link CallerFilter}.
 *
 * @param subject the subject of a valid JWT, or null
 * @param ticket a player's ticket, which only its world can verify; null except on player routes
 * @param isRejected whether the request has an invalid bearer token
 * @param name the name recorded in a world's history, which is not secret; null if unknown
 */
public record Caller(
    boolean reads,
    boolean writes,
    @Nullable String subject,
    @Nullable PlayerTicket ticket,
    boolean isRejected,
    @Nullable String name) {
  /** The maximum size of a request body on a player route. */
  public static final int MAX_PLAYERS_BODY_BYTES = 8 << 10;

  static final String ATTRIBUTE = Caller.class.getName();

  /** Returns the caller of a request to one of Orrery's routes. */
  public static Caller of(HttpServletRequest request) {
    return (Caller) requireNonNull(request.getAttribute(ATTRIBUTE));
  }

  /**
   * Returns the name of the caller that the current thread is serving, on one of Orrery's routes or
   * on a route of the embedding application. Returns null if it is unknown.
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
