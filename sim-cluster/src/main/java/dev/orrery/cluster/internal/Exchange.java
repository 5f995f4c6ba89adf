package dev.orrery.cluster.internal;

import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.streams.Relay;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One request on its way to its world's node and back. While it is certain that no node has acted
 * on it, it is sent again, so a short move of the world goes unnoticed.
 */
final class Exchange implements AsyncListener {
  private static final String ATTRIBUTE = Exchange.class.getName();
  private static final long RETRY_MILLIS = 100;
  private static final long PATIENCE_SECONDS = 3;

  /** A browser's EventSource gives up for good at a 503, so streams wait out a whole takeover. */
  private static final long STREAM_PATIENCE_SECONDS = 40;

  private static final List<String> PASSED_BACK =
      List.of(
          "Allow",
          "Cache-Control",
          "Content-Disposition",
          "Content-Length",
          "Content-Type",
          "Location",
          "Retry-After",
          "WWW-Authenticate",
          "X-Accel-Buffering",
          "X-Content-Type-Options");

  private final Forwarder forwarder;
  private final String world;
  private final HttpRequest.Builder copy;
  private final String target;
  private final AsyncContext async;
  private final boolean reads;
  private final long deadlineNanos;

  private volatile @Nullable String node;

  // The container must not be called once it has ended the request.
  private boolean waiting = true;
  private @Nullable HttpResponse<Body> answer;
  private volatile Runnable cancel = () -> {};

  Exchange(
      Forwarder forwarder,
      String world,
      HttpRequest.Builder copy,
      String target,
      HttpServletRequest request,
      HttpServletResponse response) {
    this.forwarder = forwarder;
    this.world = world;
    this.copy = copy;
    this.target = target;
    this.reads = request.getMethod().equals("GET");
    String path = request.getRequestURI();
    boolean stream = path.endsWith(world + "/events") || path.endsWith(world + "/frames");
    this.deadlineNanos =
        System.nanoTime()
            + TimeUnit.SECONDS.toNanos(stream ? STREAM_PATIENCE_SECONDS : PATIENCE_SECONDS);
    request.setAttribute(ATTRIBUTE, this);
    this.async = request.startAsync(request, response);
  }

  void begin() {
    async.setTimeout(0);
    async.addListener(this);
    forwarder.underWay.add(this);
    attempt();
  }

  private void attempt() {
    var unused =
        forwarder
            .membership
            .locate(world)
            .thenCompose(this::send)
            .whenComplete(
                (response, failure) -> {
                  if (failure == null && response.headers().firstValue(Router.NOT_HERE).isEmpty()) {
                    finish(response);
                  } else {
                    retry(failure == null || wasNeverSent(failure));
                  }
                });
  }

  private CompletableFuture<HttpResponse<Body>> send(String url) {
    if (!forwarder.membership.reachableUrls().contains(url)) {
      return CompletableFuture.failedFuture(new ConnectException());
    }
    node = url;
    CompletableFuture<HttpResponse<Body>> response =
        forwarder.client.sendAsync(copy.uri(URI.create(url + target)).build(), Body::of);
    cancel = () -> response.cancel(true);
    return response;
  }

  private boolean wasNeverSent(Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    return node == null
        || cause instanceof ConnectException
        || cause instanceof HttpConnectTimeoutException;
  }

  private void retry(boolean untouched) {
    forwarder.membership.forget(world);
    node = null;
    boolean harmless = untouched || reads;
    if (harmless && deadlineNanos - System.nanoTime() > 0 && forwarder.underWay.contains(this)) {
      var unused = forwarder.timer.schedule(this::attempt, RETRY_MILLIS, TimeUnit.MILLISECONDS);
    } else {
      finish(null);
    }
  }

  /** Has a request thread give the answer, or a 503 if there is none. */
  private void finish(@Nullable HttpResponse<Body> response) {
    boolean wanted;
    synchronized (this) {
      wanted = waiting;
      waiting = false;
      answer = wanted ? response : answer;
    }
    try {
      if (wanted) {
        if (response != null) {
          cancel = response.body()::discard;
        }
        async.dispatch();
        return;
      }
    } catch (IllegalStateException clientLeft) {
      forwarder.underWay.remove(this);
    }
    if (response != null) {
      response.body().discard();
    }
  }

  /** Gives the answer if this is the dispatch of a forwarded request, and tells whether it is. */
  static boolean resume(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (!(request.getAttribute(ATTRIBUTE) instanceof Exchange exchange)) {
      return false;
    }
    exchange.answer(request, response);
    return true;
  }

  private void answer(HttpServletRequest request, HttpServletResponse response) throws IOException {
    HttpResponse<Body> from;
    synchronized (this) {
      from = answer;
    }
    if (from == null) {
      Reply.problem(Problem.moving(world)).render(null, request, response);
      return;
    }
    response.setStatus(from.statusCode());
    PASSED_BACK.forEach(
        name ->
            from.headers().firstValue(name).ifPresent(value -> response.setHeader(name, value)));
    if (from.body() instanceof Body.Events events) {
      Relay relay = new Relay(request, forwarder.streams, () -> forwarder.underWay.remove(this));
      cancel = relay::end;
      relay.start(events.pieces());
    } else if (from.body() instanceof Body.Bytes bytes) {
      bytes.copyTo(response);
    }
  }

  void abortUnlessAt(Set<String> reachable) {
    String asked = node;
    if (asked != null && !reachable.contains(asked)) {
      cancel.run();
    }
  }

  void abort() {
    forwarder.underWay.remove(this);
    cancel.run();
    finish(null);
  }

  @Override
  public void onComplete(AsyncEvent event) {
    forwarder.underWay.remove(this);
  }

  /** The client has left. */
  @Override
  public void onError(AsyncEvent event) {
    synchronized (this) {
      waiting = false;
    }
    abort();
    event.getAsyncContext().complete();
  }

  @Override
  public void onTimeout(AsyncEvent event) {}

  @Override
  public void onStartAsync(AsyncEvent event) {}
}
