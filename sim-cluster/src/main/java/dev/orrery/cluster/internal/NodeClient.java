package dev.orrery.cluster.internal;

import dev.orrery.service.internal.http.Bodies;
import dev.orrery.service.internal.http.Parameters;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.eclipse.jetty.client.ByteBufferRequestContent;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.http.HttpCookieStore;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.Invocable;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.web.server.Ssl;
import org.springframework.boot.web.server.WebServerSslBundle;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;

/** The HTTP client for requests to other nodes, built on Jetty's client. */
final class NodeClient implements AutoCloseable {
  /**
   * The request headers to forward. The others are hop-by-hop or, like Origin, were already handled
   * by this node.
   */
  private static final List<String> PASSED_ON =
      List.of(
          "Accept",
          "Accept-Encoding",
          "Authorization",
          "Content-Type",
          "Cookie",
          Bodies.IDEMPOTENCY_KEY,
          "If-Match",
          "Last-Event-ID");

  private static final Pattern RELAXED = Pattern.compile("[\"<>\\[\\\\\\]^`{|}]");
  private static final long CONNECT_MILLIS = 2000;

  /**
   * This is shorter than the web server's idle timeout, so that no request uses a connection that
   * the server is closing.
   */
  private static final long IDLE_MILLIS = 10_000;

  private final HttpClient client = new HttpClient();

  /**
   * A copy of the parts of a request that are forwarded. It refers to none of the web server's
   * objects, which are recycled.
   */
  record Copy(String method, String target, HttpFields headers, ByteBuffer body) {
    static Copy of(HttpServletRequest request, byte[] body) {
      HttpFields.Mutable headers = HttpFields.build().add(Router.FORWARDED, "true");
      for (String name : PASSED_ON) {
        String value = request.getHeader(name);
        if (value != null) {
          headers.add(name, value);
        }
      }
      return new Copy(request.getMethod(), targetOf(request), headers, ByteBuffer.wrap(body));
    }
  }

  /**
   * Starts the client. With TLS, it presents this node's server certificate and uses the server's
   * trust store.
   */
  NodeClient(ServerProperties server, ObjectProvider<SslBundles> bundles) throws Exception {
    Ssl ssl = server.getSsl();
    if (Ssl.isEnabled(ssl)) {
      SslContextFactory.Client tls = new SslContextFactory.Client();
      tls.setSslContext(WebServerSslBundle.get(ssl, bundles.getIfAvailable()).createSslContext());
      client.setSslContextFactory(tls);
    }
    QueuedThreadPool threads = new QueuedThreadPool();
    threads.setName("orrery-forward");
    threads.setDaemon(true);
    client.setExecutor(threads);
    // No callback blocks, so each can run on the thread that has read its bytes.
    client.getHttpClientTransport().setInvocationType(Invocable.InvocationType.NON_BLOCKING);
    client.setScheduler(new ScheduledExecutorScheduler("orrery-forward-timer", true));
    client.setConnectTimeout(CONNECT_MILLIS);
    client.setIdleTimeout(IDLE_MILLIS);
    // Each stream and each step holds a connection. The web server's own limit bounds them.
    client.setMaxConnectionsPerDestination(Integer.MAX_VALUE);
    client.setMaxRequestsQueuedPerDestination(1 << 16);
    client.setMaxRequestHeadersSize(
        4 * Math.toIntExact(server.getMaxHttpRequestHeaderSize().toBytes()));
    client.setHttpCookieStore(new HttpCookieStore.Empty());
    client.setUserAgentField(null);
    client.setDefaultRequestContentType(null);
    client.start();
    // Redirects, authentication challenges and content encodings are left to the original client.
    client.getProtocolHandlers().clear();
    client.getContentDecoderFactories().clear();
  }

  /**
   * Builds a request without sending it. It has no idle timeout, because a long step sends nothing
   * until it ends.
   */
  Request to(String url, Copy copy) {
    Request request =
        client
            .newRequest(URI.create(url + copy.target))
            .method(copy.method)
            .idleTimeout(0, TimeUnit.SECONDS)
            .headers(headers -> headers.add(copy.headers));
    return copy.body.hasRemaining()
        ? request.body(new ByteBufferRequestContent((String) null, copy.body.slice()))
        : request;
  }

  /**
   * Returns a request's path and query, escaping the characters that the service accepts in a query
   * but a URI does not allow.
   */
  static String targetOf(HttpServletRequest request) {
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
  public void close() {
    LifeCycle.stop(client);
  }
}
