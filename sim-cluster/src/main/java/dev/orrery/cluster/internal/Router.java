package dev.orrery.cluster.internal;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.http.BodyIntake;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.http.RequestBudget;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.memory.NoRoomException;
import dev.orrery.service.internal.store.StoreException;
import dev.orrery.service.internal.streams.Streams;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A servlet filter that routes each request for a world to the node that owns it. A request for a
 * local world continues down the filter chain, and any other goes to the {@link Forwarder}. The
 * list of all worlds is answered by {@link ClusterWorldList}.
 *
 * <p>The request thread waits briefly for a forwarded response. If that takes longer, the request
 * becomes asynchronous, and is dispatched to this filter again when the response arrives.
 */
final class Router implements Filter {
  /** The header that marks a request from another node. Such a request is never forwarded again. */
  static final String FORWARDED = "Orrery-Forwarded";

  /**
   * The response header by which a node says that it does not own the world and has not acted on
   * the request.
   */
  static final String NOT_HERE = "Orrery-Not-Here";

  private static final String ANSWER = NodeResponse.class.getName();
  private static final String SERVED_HERE = Router.class.getName();
  private static final Pattern WORLD = Pattern.compile("/api/worlds/([^/]+)(/.*)?", Pattern.DOTALL);
  private static final Set<String> STREAMS = Set.of("/events", "/frames", "/play");
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  /**
   * A browser's EventSource never reconnects after a 503, so streams are retried for as long as a
   * failover takes.
   */
  private static final Duration STREAM_PATIENCE = Duration.ofSeconds(40);

  /**
   * How long the request thread blocks for the response. An asynchronous dispatch costs more than
   * most requests do.
   */
  private static final long MOMENT_MILLIS = 50;

  private final SlotReconciler slots;
  private final Forwarder forwarder;
  private final ClusterWorldList worldList;
  private final Streams streams;
  private final BodyIntake intake;

  Router(
      SlotReconciler slots,
      Forwarder forwarder,
      ClusterWorldList worldList,
      Streams streams,
      BodyIntake intake) {
    this.intake = intake;
    this.slots = slots;
    this.forwarder = forwarder;
    this.worldList = worldList;
    this.streams = streams;
  }

  @Override
  public void doFilter(
      ServletRequest servletRequest, ServletResponse servletResponse, FilterChain chain)
      throws IOException, ServletException {
    HttpServletRequest request = (HttpServletRequest) servletRequest;
    HttpServletResponse response = (HttpServletResponse) servletResponse;
    boolean answered = true;
    try {
      if (request.getAttribute(ANSWER) instanceof CompletableFuture<?> answer) {
        ((NodeResponse) answer.join()).passOn(request, response, streams);
      } else {
        // A request is dispatched again once a slow body has arrived. Route it again then, unless
        // it has already gone
        // to a local controller.
        answered = request.getAttribute(SERVED_HERE) == null && route(request, response);
      }
    } catch (Problem
        | StoreException
        | NoRoomException
        | WorldException
        | CompletionException refusal) {
      Reply.problem(refusal, request).render(null, request, response);
    }
    if (!answered) {
      request.setAttribute(SERVED_HERE, true);
      chain.doFilter(request, response);
    }
  }

  /**
   * Returns true if the request was handled here, or false if it should continue to a local
   * controller.
   */
  private boolean route(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String path = request.getServletPath() + Objects.requireNonNullElse(request.getPathInfo(), "");
    boolean forwarded = request.getHeader(FORWARDED) != null;
    Matcher world = WORLD.matcher(path);
    if (!world.matches()) {
      boolean listing =
          path.equals("/api/worlds") && request.getMethod().equals("GET") && !forwarded;
      if (listing) {
        Parameters.of(request);
        worldList.take(request).render(null, request, response);
      }
      return listing;
    }
    if (slots.answersFor(world.group(1))) {
      return false;
    }
    if (forwarded) {
      response.setHeader(NOT_HERE, "true");
      throw StoreException.moved(world.group(1));
    }
    forward(
        world.group(1),
        request.getMethod().equals("GET") && STREAMS.contains(String.valueOf(world.group(2))),
        request,
        response);
    return true;
  }

  private void forward(
      String world, boolean stream, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (!intake.receive(request, response)) {
      return;
    }
    if (stream) {
      RequestBudget.leaseOf(request).resize(Lease.CONNECTION_BYTES);
    }
    NodeClient.Copy copy = NodeClient.Copy.of(request, BodyIntake.take(request));
    CompletableFuture<NodeResponse> answer =
        forwarder.send(world, copy, stream ? STREAM_PATIENCE : PATIENCE);
    try {
      answer.get(MOMENT_MILLIS, TimeUnit.MILLISECONDS).passOn(request, response, streams);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      awaitWithoutThread(answer, request, response);
    } catch (ExecutionException | TimeoutException notYetOrFailed) {
      awaitWithoutThread(answer, request, response);
    }
  }

  private static void awaitWithoutThread(
      CompletableFuture<NodeResponse> answer,
      HttpServletRequest request,
      HttpServletResponse response) {
    request.setAttribute(ANSWER, answer);
    AsyncContext async = request.startAsync(request, response);
    async.setTimeout(0);
    async.addListener(new Departure(answer));
    var unused =
        answer.whenComplete(
            (got, failure) -> {
              try {
                if (!answer.isCancelled()) {
                  async.dispatch();
                }
              } catch (IllegalStateException clientLeft) {
                var unusedToo = answer.thenAccept(NodeResponse::discard);
              }
            });
  }

  /** Discards the forwarded response if the client disconnects while waiting for it. */
  private record Departure(CompletableFuture<NodeResponse> answer) implements AsyncListener {
    @Override
    public void onError(AsyncEvent event) {
      if (!answer.cancel(false)) {
        var unused = answer.thenAccept(NodeResponse::discard);
      }
      event.getAsyncContext().complete();
    }

    @Override
    public void onComplete(AsyncEvent event) {}

    @Override
    public void onTimeout(AsyncEvent event) {}

    @Override
    public void onStartAsync(AsyncEvent event) {}
  }
}
