package dev.orrery.cluster.internal;

import dev.orrery.service.internal.http.Bodies;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.store.Daemons;
import dev.orrery.service.internal.streams.Streams;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.springframework.context.SmartLifecycle;

/** Sends requests on to other nodes, and gives up on those whose node has become unreachable. */
final class Forwarder implements SmartLifecycle {
  /** The others belong to one hop, or have been dealt with by this node, as Origin has. */
  private static final List<String> PASSED_ON =
      List.of(
          "Accept",
          "Authorization",
          "Content-Type",
          "Cookie",
          Bodies.IDEMPOTENCY_KEY,
          "Last-Event-ID");

  private static final Pattern RELAXED = Pattern.compile("[\"<>\\[\\\\\\]^`{|}]");

  final Membership membership;
  final Streams streams;
  final ScheduledExecutorService timer =
      new ScheduledThreadPoolExecutor(
          1, Daemons.named("orrery-forward-"), new ThreadPoolExecutor.DiscardPolicy());

  /** As many as the web server has connections, at most. */
  final Set<Exchange> underWay = ConcurrentHashMap.newKeySet();

  // No callback blocks, so each can run on the thread that has read its bytes.
  final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(2))
          .proxy(HttpClient.Builder.NO_PROXY)
          .executor(Runnable::run)
          .build();

  private final Bodies bodies;
  private volatile boolean running;

  Forwarder(Membership membership, Streams streams, Bodies bodies) {
    this.membership = membership;
    this.streams = streams;
    this.bodies = bodies;
  }

  /** Answers a request with what its world's node says. No thread waits for that. */
  void forward(String world, HttpServletRequest request, HttpServletResponse response) {
    HttpRequest.Builder copy = copy(request, bodies.bytes(request));
    new Exchange(this, world, copy, target(request), request, response).begin();
  }

  /** A request for another node, without its address. */
  static HttpRequest.Builder copy(HttpServletRequest request, byte[] body) {
    HttpRequest.Builder copy =
        HttpRequest.newBuilder()
            .header(Router.FORWARDED, "true")
            .method(
                request.getMethod(),
                body.length == 0
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofByteArray(body));
    for (String name : PASSED_ON) {
      String value = request.getHeader(name);
      try {
        if (value != null) {
          copy.header(name, value);
        }
      } catch (IllegalArgumentException e) {
        throw new Problem(
            Problem.Kind.BAD_REQUEST,
            "The header " + name + " has a character that no header may have.");
      }
    }
    return copy;
  }

  /** Its path and query. The service lets people type characters there that a URI may not have. */
  static String target(HttpServletRequest request) {
    String query = request.getQueryString();
    if (query == null) {
      return request.getRequestURI();
    }
    // This refuses a stray %, as the route would.
    var unused = Parameters.decode(query);
    return request.getRequestURI()
        + "?"
        + RELAXED
            .matcher(query)
            .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0)));
  }

  @Override
  public void start() {
    running = true;
    var unused =
        timer.scheduleWithFixedDelay(this::dropUnreachable, 500, 500, TimeUnit.MILLISECONDS);
  }

  /** A node that is frozen or cut off closes no connection. */
  private void dropUnreachable() {
    Set<String> reachable = membership.reachableUrls();
    underWay.forEach(exchange -> exchange.abortUnlessAt(reachable));
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  @Override
  public void stop() {
    running = false;
    underWay.forEach(Exchange::abort);
    timer.shutdown();
  }
}
