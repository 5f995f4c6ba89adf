package dev.orrery.service.internal.access;

import dev.orrery.service.internal.http.BodyIntake;
import dev.orrery.service.internal.http.Problem;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Instant;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtDecoderInitializationException;
import org.springframework.security.oauth2.jwt.JwtException;
import org.springframework.security.oauth2.server.resource.authentication.JwtGrantedAuthoritiesConverter;
import org.springframework.security.web.servletapi.SecurityContextHolderAwareRequestWrapper;

/**
 * A servlet filter that authenticates a request by its token, JWT or ticket, and attaches a {@link
 * Caller} to it. It does not authorize: a request without valid credentials continues as anonymous.
 */
final class CallerFilter extends HttpFilter {
  static final String READ = "orrery:read";
  static final String WRITE = "orrery:write";

  private static final long serialVersionUID = 1;
  private static final String TOKEN = Token.class.getName();
  private static final Pattern BEARER = Pattern.compile("(?i)bearer +(\\S+) *");
  private static final Pattern TICKET = Pattern.compile("(?:^|&)ticket=([^&]*)");

  private static final String ADMITTED = CallerFilter.class.getName();

  private static final Logger log = LoggerFactory.getLogger(CallerFilter.class);

  private final transient Credentials credentials;
  private final transient Routes routes;

  /** Creates the filter. If credentials are not required, everybody may write. */
  CallerFilter(Credentials credentials, Routes routes) {
    this.credentials = credentials;
    this.routes = routes;
  }

  /**
   * Returns whether Orrery alone authorizes this request, so that the application's security chains
   * must skip it.
   */
  static boolean isOursToCheck(HttpServletRequest request) {
    return Boolean.TRUE.equals(request.getAttribute(ADMITTED));
  }

  /** Returns the valid token that the request carries or that signed its ticket, or null. */
  static @Nullable Token tokenOf(HttpServletRequest request) {
    return (Token) request.getAttribute(TOKEN);
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Caller caller;
    try {
      caller = identify(request);
    } catch (JwtException | JwtDecoderInitializationException e) {
      log.warn("Cannot get the keys that JWTs are signed with: {}", e.getMessage());
      Refusals.send(
          request,
          response,
          Problem.Kind.UNAVAILABLE,
          "The keys that JWTs are signed with cannot be had. Try again shortly.");
      return;
    }
    request.setAttribute(Caller.ATTRIBUTE, caller);
    if (routes.isForPlayers(request)) {
      BodyIntake.limit(request, Caller.MAX_PLAYERS_BODY_BYTES);
    }
    if (!credentials.required() && !routes.coverWholeServer()) {
      // The embedding application is responsible for authentication.
      chain.doFilter(request, response);
      return;
    }
    if (caller.writes() || !credentials.required()) {
      admit("writer", READ, WRITE);
    } else if (caller.reads()) {
      admit("reader", READ);
    }
    // Actuator asks the request for its principal before it shows the details of health.
    chain.doFilter(new SecurityContextHolderAwareRequestWrapper(request, ""), response);
  }

  private Caller identify(HttpServletRequest request) {
    String bearer = find(BEARER, request.getHeader("Authorization"), true);
    boolean forPlayers = routes.isForPlayers(request);
    Token borne =
        bearer == null
            ? null
            : credentials.tokens().stream()
                .filter(token -> token.is(bearer))
                .findFirst()
                .orElse(null);
    Token token = borne != null ? borne : behindTicket(request);
    PlayerTicket borneTicket = forPlayers && borne == null ? PlayerTicket.parse(bearer) : null;
    PlayerTicket ticket =
        borneTicket == null && forPlayers ? PlayerTicket.parse(ticketOf(request)) : borneTicket;
    Jwt jwt =
        bearer != null
                && borne == null
                && borneTicket == null
                && (credentials.required() || forPlayers)
            ? decode(bearer)
            : null;
    Set<String> scopes =
        jwt == null
            ? Set.of()
            : AuthorityUtils.authorityListToSet(new JwtGrantedAuthoritiesConverter().convert(jwt));
    // Even if no credentials are required, a caller who presents a player's ticket or a JWT gets
    // only the rights that
    // it grants.
    boolean unchecked = !credentials.required() && ticket == null && jwt == null;
    boolean writes =
        unchecked || (borne != null && borne.writes()) || scopes.contains("SCOPE_orrery.write");
    boolean reads = writes || token != null || scopes.contains("SCOPE_orrery.read");
    request.setAttribute(TOKEN, token);
    request.setAttribute(
        ADMITTED, (!unchecked && (reads || forPlayers)) || routes.isPlayersScript(request));
    return new Caller(
        reads,
        writes,
        jwt == null ? null : jwt.getSubject(),
        ticket,
        credentials.required()
            && bearer != null
            && borne == null
            && borneTicket == null
            && jwt == null,
        borne != null
            ? "token " + (credentials.tokens().indexOf(borne) + 1)
            : jwt == null ? null : jwt.getSubject());
  }

  private @Nullable Jwt decode(String bearer) {
    JwtDecoder decoder = credentials.jwts();
    try {
      return decoder == null || !bearer.contains(".") ? null : decoder.decode(bearer);
    } catch (BadJwtException invalid) {
      return null;
    }
  }

  /**
   * Returns whether this filter created the authentication. Its name is then a role, not a user.
   */
  static boolean isOwn(Authentication user) {
    return AuthorityUtils.authorityListToSet(user.getAuthorities()).contains(READ);
  }

  private static void admit(String name, String... rights) {
    SecurityContext context = SecurityContextHolder.createEmptyContext();
    context.setAuthentication(
        UsernamePasswordAuthenticationToken.authenticated(
            name, null, AuthorityUtils.createAuthorityList(rights)));
    SecurityContextHolder.setContext(context);
  }

  private @Nullable Token behindTicket(HttpServletRequest request) {
    String text = ticketOf(request);
    Ticket ticket = text == null ? null : Ticket.parse(text);
    String world = ticket == null ? null : routes.streamedWorld(request);
    if (ticket == null || world == null) {
      return null;
    }
    Instant now = Instant.now();
    return credentials.tokens().stream()
        .filter(one -> ticket.admits(one, world, now))
        .findFirst()
        .orElse(null);
  }

  /**
   * Reads the ticket from the query string, because asking the container for a parameter can
   * consume the body.
   */
  private static @Nullable String ticketOf(HttpServletRequest request) {
    return find(TICKET, request.getQueryString(), false);
  }

  private static @Nullable String find(Pattern pattern, @Nullable String text, boolean whole) {
    if (text == null) {
      return null;
    }
    Matcher matcher = pattern.matcher(text);
    return (whole ? matcher.matches() : matcher.find()) ? matcher.group(1) : null;
  }

  /**
   * Rejects an unauthenticated request with a message that says what is missing. It never echoes
   * the credentials that were sent.
   */
  void challenge(HttpServletRequest request, HttpServletResponse response) {
    if (Caller.of(request).subject() != null) {
      Refusals.send(
          request,
          response,
          Problem.Kind.FORBIDDEN,
          "This JWT may only join as a player. It needs the scope orrery.read or orrery.write.");
      return;
    }
    boolean presented = find(BEARER, request.getHeader("Authorization"), true) != null;
    boolean stream = routes.streamedWorld(request) != null;
    String detail;
    if (presented) {
      detail =
          "The token is not one of orrery.access.read-tokens or write-tokens%s. Check it."
              .formatted(credentials.jwts() == null ? "" : ", nor a valid JWT");
    } else if (ticketOf(request) == null) {
      detail =
          "Send a token in the header Authorization: Bearer <token>."
              + (stream ? " A browser can send a ticket from POST /api/tickets instead." : "");
    } else if (stream) {
      detail =
          "The ticket has expired, is for another world, or its token was withdrawn. Get a new one from POST /api/tickets.";
    } else {
      detail = "A ticket opens streams only. Send the header Authorization: Bearer <token>.";
    }
    response.setHeader(
        "WWW-Authenticate",
        "Bearer realm=\"orrery\"" + (presented ? ", error=\"invalid_token\"" : ""));
    Refusals.send(request, response, Problem.Kind.UNAUTHORIZED, detail);
  }
}
