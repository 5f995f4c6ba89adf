package dev.orrery.cluster.internal;

import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.http.Reply;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lets a request for a world through if the world is this node's, and forwards it if not. */
final class Router implements Filter {
  /** Marks a request from another node, which is never forwarded again. */
  static final String FORWARDED = "Orrery-Forwarded";

  /** Marks the refusal of such a request by a node that has not touched it. */
  static final String NOT_HERE = "Orrery-Not-Here";

  private static final Pattern WORLD = Pattern.compile("/api/worlds/([^/]+)(/.*)?", Pattern.DOTALL);

  private final Residents residents;
  private final Forwarder forwarder;
  private final Census census;

  Router(Residents residents, Forwarder forwarder, Census census) {
    this.residents = residents;
    this.forwarder = forwarder;
    this.census = census;
  }

  @Override
  public void doFilter(
      ServletRequest servletRequest, ServletResponse servletResponse, FilterChain chain)
      throws IOException, ServletException {
    HttpServletRequest request = (HttpServletRequest) servletRequest;
    HttpServletResponse response = (HttpServletResponse) servletResponse;
    boolean answered;
    if (request.getDispatcherType() == DispatcherType.ASYNC) {
      answered = Exchange.resume(request, response);
    } else {
      try {
        answered = route(request, response);
      } catch (Problem problem) {
        Reply.problem(problem).render(null, request, response);
        answered = true;
      }
    }
    if (!answered) {
      chain.doFilter(request, response);
    }
  }

  /** Tells whether it has seen to the request. */
  private boolean route(HttpServletRequest request, HttpServletResponse response) {
    String path = request.getServletPath() + Objects.requireNonNullElse(request.getPathInfo(), "");
    boolean forwarded = request.getHeader(FORWARDED) != null;
    Matcher world = WORLD.matcher(path);
    if (!world.matches()) {
      boolean listing =
          path.equals("/api/worlds") && request.getMethod().equals("GET") && !forwarded;

      if (listing) {
        Parameters.of(request);
        census.take(request).render(null, request, response);
      }
      return listing;
    }
    if (residents.answersFor(world.group(1))) {
      return false;
    }
    if (forwarded) {
      response.setHeader(NOT_HERE, "true");
      throw Problem.moving(world.group(1));
    }
    forwarder.forward(world.group(1), request, response);
    return true;
  }
}
