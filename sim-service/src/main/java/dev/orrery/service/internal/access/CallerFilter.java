package dev.orrery.service.internal.access;

import dev.orrery.service.internal.http.Problem;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.servletapi.SecurityContextHolderAwareRequestWrapper;

/** Finds out who calls, by token or ticket. It refuses nobody: a stranger stays anonymous. */
final class CallerFilter extends HttpFilter {
  static final String READ = "orrery:read";
  static final String WRITE = "orrery:write";

  private static final long serialVersionUID = 1;
  private static final String TOKEN = Token.class.getName();
  private static final Pattern BEARER = Pattern.compile("(?i)bearer +(\\S+) *");
  private static final Pattern TICKET = Pattern.compile("(?:^|&)ticket=([^&]*)");

  private final transient List<Token> tokens;
  private final transient Routes routes;

  /** With no tokens, everybody may write. */
  CallerFilter(List<Token> tokens, Routes routes) {
    this.tokens = tokens;
    this.routes = routes;
  }

  /** The token that came with the request or signed its ticket, if one of them holds. */
  static @Nullable Token tokenOf(HttpServletRequest request) {
    return (Token) request.getAttribute(TOKEN);
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Token borne = borne(request);
    Token token = borne != null ? borne : behindTicket(request);
    request.setAttribute(TOKEN, token);
    if (tokens.isEmpty() || (borne != null && borne.writes())) {
      admit("writer", READ, WRITE);
    } else if (token != null) {
      admit("reader", READ);
    }
    // Actuator asks the request for its principal before it shows the details of health.
    chain.doFilter(new SecurityContextHolderAwareRequestWrapper(request, ""), response);
  }

  private static void admit(String name, String... rights) {
    SecurityContext context = SecurityContextHolder.createEmptyContext();
    context.setAuthentication(
        UsernamePasswordAuthenticationToken.authenticated(
            name, null, AuthorityUtils.createAuthorityList(rights)));
    SecurityContextHolder.setContext(context);
  }

  private @Nullable Token borne(HttpServletRequest request) {
    String presented = find(BEARER, request.getHeader("Authorization"), true);
    return presented == null
        ? null
        : tokens.stream().filter(token -> token.is(presented)).findFirst().orElse(null);
  }

  private @Nullable Token behindTicket(HttpServletRequest request) {
    String text = ticketOf(request);
    Ticket ticket = text == null ? null : Ticket.parse(text);
    String world = ticket == null ? null : routes.streamedWorld(request);
    if (ticket == null || world == null) {
      return null;
    }
    Instant now = Instant.now();
    return tokens.stream().filter(one -> ticket.admits(one, world, now)).findFirst().orElse(null);
  }

  /** From the URL alone: asking the container for a parameter can consume the body. */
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

  /** Tells a stranger what was missing, and never repeats what they sent. */
  void challenge(HttpServletRequest request, HttpServletResponse response) {
    boolean presented = find(BEARER, request.getHeader("Authorization"), true) != null;
    boolean stream = routes.streamedWorld(request) != null;
    String detail;
    if (presented) {
      detail = "The token is not one of orrery.access.read-tokens or write-tokens. Check it.";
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
