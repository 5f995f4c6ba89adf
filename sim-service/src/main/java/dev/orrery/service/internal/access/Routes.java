package dev.orrery.service.internal.access;

import static org.springframework.http.HttpMethod.GET;
import static org.springframework.http.HttpMethod.HEAD;
import static org.springframework.http.HttpMethod.OPTIONS;
import static org.springframework.http.HttpMethod.POST;

import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;
import org.springframework.security.web.util.matcher.OrRequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatcher;

/**
 * Classifies requests by the access that they require. It matches paths in the same way as Spring
 * MVC.
 */
final class Routes {
  static final String TICKETS = "/api/tickets";

  private static final Set<String> SAFE_METHODS = Set.of("GET", "HEAD", "OPTIONS");

  private final String prefix;
  private final boolean wholeServer;
  private final RequestMatcher api;
  private final RequestMatcher streams;
  private final RequestMatcher tickets;
  private final RequestMatcher free;
  private final RequestMatcher players;
  private final RequestMatcher playersScript;
  private final RequestMatcher publicFiles;

  /**
   * Creates the matchers for the routes under a servlet.
   *
   * @param prefix the servlet's path, or empty
   * @param health the path of the health endpoint
   * @param wholeServer false inside an embedding application, whose own routes Orrery does not
   *     secure
   * @param publicPaths the patterns of further paths that anybody may read
   */
  Routes(String prefix, String health, boolean wholeServer, List<String> publicPaths) {
    this.prefix = prefix;
    this.wholeServer = wholeServer;
    tickets = any(POST, TICKETS);
    streams = readable("/api/worlds/{world}/events", "/api/worlds/{world}/frames");
    players =
        new OrRequestMatcher(
            any(POST, "/api/worlds/{world}/players", "/api/worlds/{world}/play/{rule}"),
            readable("/api/worlds/{world}/play"),
            any(HttpMethod.DELETE, "/api/worlds/{world}/play"));
    playersScript = readable("/orrery/player.js", "/orrery/player.d.ts");
    publicFiles =
        publicPaths.isEmpty() ? request -> false : readable(publicPaths.toArray(String[]::new));
    api =
        new OrRequestMatcher(
            playersScript,
            any(null, "/api/worlds/**", "/api/sweeps/**", "/api/examples/**", "/orrery/*.json"),
            readable("/explorer/**"),
            any(OPTIONS, TICKETS),
            tickets);
    free =
        new OrRequestMatcher(
            readable("/", "/explorer/**", "/swagger-ui.html", "/orrery/swagger-ui/**"),
            readable("/orrery/world.schema.json", health + "/**"));
  }

  private RequestMatcher readable(String... patterns) {
    return new OrRequestMatcher(any(GET, patterns), any(HEAD, patterns));
  }

  private RequestMatcher any(@Nullable HttpMethod method, String... patterns) {
    return new OrRequestMatcher(
        Stream.of(patterns)
            .map(pattern -> PathPatternRequestMatcher.pathPattern(method, prefix + pattern))
            .toArray(RequestMatcher[]::new));
  }

  boolean coverWholeServer() {
    return wholeServer;
  }

  boolean isOurs(HttpServletRequest request) {
    return wholeServer || api.matches(request);
  }

  /**
   * Returns whether the request is for health or a static file, for which a browser or an editor
   * cannot send a token.
   */
  boolean needsNoToken(HttpServletRequest request) {
    return free.matches(request)
        || playersScript.matches(request)
        || (publicFiles.matches(request) && !api.matches(request));
  }

  /**
   * Returns whether the request is for a player route. Those routes check credentials themselves.
   */
  boolean isForPlayers(HttpServletRequest request) {
    return players.matches(request);
  }

  boolean isPlayersScript(HttpServletRequest request) {
    return playersScript.matches(request);
  }

  boolean needsReadToken(HttpServletRequest request) {
    return isSafe(request) || tickets.matches(request);
  }

  /**
   * Returns the name of the world whose events or frames stream is requested, or null for any other
   * request.
   */
  @Nullable String streamedWorld(HttpServletRequest request) {
    return streams.matcher(request).getVariables().get("world");
  }

  static boolean isSafe(HttpServletRequest request) {
    return SAFE_METHODS.contains(request.getMethod());
  }
}
