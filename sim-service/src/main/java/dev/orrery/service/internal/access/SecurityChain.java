package dev.orrery.service.internal.access;

import static org.springframework.security.authorization.AuthorityAuthorizationManager.hasAuthority;

import dev.orrery.service.internal.http.Problem;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.security.web.DefaultSecurityFilterChain;
import org.springframework.security.web.FilterChainProxy;
import org.springframework.security.web.access.ExceptionTranslationFilter;
import org.springframework.security.web.access.intercept.AuthorizationFilter;
import org.springframework.security.web.access.intercept.RequestMatcherDelegatingAuthorizationManager;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.security.web.firewall.StrictHttpFirewall;
import org.springframework.security.web.header.HeaderWriterFilter;
import org.springframework.security.web.header.writers.StaticHeadersWriter;
import org.springframework.security.web.header.writers.XContentTypeOptionsHeaderWriter;
import org.springframework.security.web.savedrequest.NullRequestCache;
import org.springframework.security.web.util.matcher.AnyRequestMatcher;

/**
 * A servlet filter that runs requests for Orrery's routes through a private Spring Security filter
 * chain.
 *
 * <p>The chain is assembled by hand and is not a bean. A chain built with {@code HttpSecurity}
 * would lock every route of an embedding application that has no security, and would disable Boot's
 * default chain in one that has.
 */
final class SecurityChain implements Filter {
  /**
   * The filter order, just before the one that Boot gives to an application's own security filter.
   */
  static final int ORDER = -101;

  private static final String PASSED = SecurityChain.class.getName();

  private final Routes routes;
  private final FilterChainProxy security;

  private SecurityChain(AccessProperties access, Credentials credentials, Routes routes) {
    this.routes = routes;
    SiteGuard sites = new SiteGuard(access, !credentials.required());
    List<Filter> filters = new ArrayList<>(List.of(headers(access), sites, sites.corsFilter()));
    CallerFilter callers = new CallerFilter(credentials, routes);
    filters.add(callers);
    if (credentials.required()) {
      filters.addAll(
          List.of(new AnonymousAuthenticationFilter("orrery"), refusals(callers), rights()));
    }
    security =
        new FilterChainProxy(new DefaultSecurityFilterChain(AnyRequestMatcher.INSTANCE, filters));
    security.setFirewall(firewall());
    security.setRequestRejectedHandler(
        (request, response, e) ->
            Refusals.send(
                request,
                response,
                Problem.Kind.BAD_REQUEST,
                "The path has //, a dot segment, a semicolon, or an encoded slash, dot or percent sign. No name or key needs those: take them out."));
  }

  static FilterRegistrationBean<SecurityChain> registration(
      AccessProperties access, Credentials credentials, Routes routes) {
    FilterRegistrationBean<SecurityChain> registration =
        new FilterRegistrationBean<>(new SecurityChain(access, credentials, routes));
    registration.setName("orrerySecurityChain");
    registration.setOrder(ORDER);
    registration.setDispatcherTypes(DispatcherType.REQUEST);
    return registration;
  }

  static boolean hasChecked(HttpServletRequest request) {
    return request.getAttribute(PASSED) != null;
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (routes.isOurs((HttpServletRequest) request)) {
      request.setAttribute(PASSED, true);
      security.doFilter(request, response, chain);
    } else {
      chain.doFilter(request, response);
    }
  }

  private static Filter headers(AccessProperties access) {
    // Prevent clickjacking by a page that puts the explorer in a frame.
    String framers = ("'self' " + String.join(" ", access.allowedOrigins())).replace("[*]", "*");
    HeaderWriterFilter filter =
        new HeaderWriterFilter(
            List.of(
                new XContentTypeOptionsHeaderWriter(),
                new StaticHeadersWriter(
                    "Content-Security-Policy", "frame-ancestors " + framers.strip())));
    // Headers that are written later would race with the thread that writes a stream.
    filter.setShouldWriteHeadersEagerly(true);
    return filter;
  }

  private static Filter refusals(CallerFilter callers) {
    ExceptionTranslationFilter filter =
        new ExceptionTranslationFilter(
            (request, response, e) -> callers.challenge(request, response), new NullRequestCache());
    filter.setAccessDeniedHandler(
        (request, response, e) ->
            Refusals.send(
                request,
                response,
                Problem.Kind.FORBIDDEN,
                "This token may only read. Send one of orrery.access.write-tokens, or a JWT with the scope orrery.write."));
    return filter;
  }

  private Filter rights() {
    return new AuthorizationFilter(
        RequestMatcherDelegatingAuthorizationManager.builder()
            .requestMatchers(routes::needsNoToken, routes::isForPlayers)
            .permitAll()
            .add(routes::needsReadToken, hasAuthority(CallerFilter.READ))
            .add(AnyRequestMatcher.INSTANCE, hasAuthority(CallerFilter.WRITE))
            .build());
  }

  /**
   * Returns a firewall that checks only paths. The routes give better error messages for everything
   * else.
   */
  private static StrictHttpFirewall firewall() {
    StrictHttpFirewall firewall = new StrictHttpFirewall();
    firewall.setUnsafeAllowAnyHttpMethod(true);
    firewall.setAllowedHeaderValues(value -> true);
    firewall.setAllowedParameterNames(name -> true);
    return firewall;
  }
}
