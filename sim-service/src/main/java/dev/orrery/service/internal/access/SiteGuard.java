package dev.orrery.service.internal.access;

import dev.orrery.service.internal.http.Problem;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.cors.CorsUtils;
import org.springframework.web.filter.CorsFilter;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * A filter that keeps foreign web pages from using a service that requires no token. It blocks
 * cross-site writes (CSRF) by checking the {@code Origin} header, and DNS rebinding by checking the
 * {@code Host} header.
 */
final class SiteGuard extends OncePerRequestFilter {
  private static final Pattern LOOPBACK =
      Pattern.compile("(.*\\.)?localhost|127(\\.[0-9]{1,3}){3}|\\[(::|(0:){7})1]");

  /** Matches an IP address, which unlike a host name cannot be used for DNS rebinding. */
  private static final Pattern ADDRESS = Pattern.compile("[0-9]{1,3}(\\.[0-9]{1,3}){3}|\\[.*]");

  private static final Pattern AFTER_NAME = Pattern.compile("\\.?(:[0-9]*)?$");
  private static final Pattern DEFAULT_PORT = Pattern.compile(":(80|443)$");

  private final AccessProperties access;
  private final boolean guarded;
  private final List<String> hosts;
  private final CorsConfiguration cors = new CorsConfiguration();

  /** The last accepted Host header. It is cached because nearly all requests have the same one. */
  private volatile @Nullable String lastKnown;

  /** Creates the filter. If {@code guarded} is false, it handles only CORS. */
  SiteGuard(AccessProperties access, boolean guarded) {
    this.guarded = guarded;
    this.access = access;
    hosts = access.allowedHosts().stream().map(SiteGuard::nameOf).toList();
    cors.setAllowedOriginPatterns(access.allowedOrigins());
    cors.addAllowedMethod(CorsConfiguration.ALL);
    cors.addAllowedHeader(CorsConfiguration.ALL);
    cors.addExposedHeader(CorsConfiguration.ALL);
    cors.setMaxAge(Duration.ofHours(1));
  }

  /**
   * Returns the CORS filter for the allowed origins, which must come directly after this filter.
   */
  CorsFilter corsFilter() {
    return new CorsFilter(request -> isChosen(request.getHeader("Origin")) ? cors : null);
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    // Use the raw header, because a page can forge X-Forwarded-Host, which getServerName may
    // follow.
    String host = Objects.requireNonNullElse(request.getHeader("Host"), request.getServerName());

    if (guarded && !answersTo(host)) {
      Refusals.send(
          request,
          response,
          Problem.Kind.FORBIDDEN,
          "Without tokens, the service does not answer to the name '%s'. Call it as localhost, add the name to orrery.access.allowed-hosts, or set tokens."
              .formatted(nameOf(host)));
    } else if (CorsUtils.isPreFlightRequest(request)
        ? !isChosen(request.getHeader("Origin"))
        : guarded && !Routes.isSafe(request) && isForeign(request, host)) {
      Refusals.send(
          request,
          response,
          Problem.Kind.FORBIDDEN,
          "This request comes from a page of another site. To let that site in, add its origin to orrery.access.allowed-origins.");
    } else {
      chain.doFilter(request, response);
    }
  }

  private boolean answersTo(String host) {
    if (!host.equals(lastKnown)) {
      if (!isKnown(nameOf(host))) {
        return false;
      }
      lastKnown = host;
    }
    return true;
  }

  private static String nameOf(String host) {
    return AFTER_NAME.matcher(host).replaceFirst("").toLowerCase(Locale.ROOT);
  }

  private boolean isKnown(String name) {
    return LOOPBACK.matcher(name).matches()
        || (access.open() && ADDRESS.matcher(name).matches())
        || hosts.stream()
            .anyMatch(
                host ->
                    host.startsWith("*") ? name.endsWith(host.substring(1)) : name.equals(host));
  }

  private boolean isChosen(@Nullable String origin) {
    return cors.checkOrigin(origin) != null;
  }

  private boolean isForeign(HttpServletRequest request, String host) {
    String origin = request.getHeader("Origin");
    // A proxy may have rewritten the Host, but a page cannot forge Sec-Fetch-Site.
    if (origin == null
        || isChosen(origin)
        || "same-origin".equals(request.getHeader("Sec-Fetch-Site"))) {
      return false;
    }
    // The scheme is left out, since TLS may have ended at a proxy.
    int scheme = origin.indexOf("://");
    return scheme < 0 || !bare(origin.substring(scheme + 3)).equalsIgnoreCase(bare(host));
  }

  private static String bare(String authority) {
    return DEFAULT_PORT.matcher(authority).replaceFirst("");
  }
}
