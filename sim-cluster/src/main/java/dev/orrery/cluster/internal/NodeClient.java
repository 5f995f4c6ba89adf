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

/** Sends a request on to one other node, through Jetty's HTTP client. */
final class NodeClient implements AutoCloseable {
  /** The others belong to one hop, or have been dealt with by this node, as Origin has. */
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
   * Shorter than the web server's, so that no request meets a connection that is just being closed.
   */
  private static final long IDLE_MILLIS = 10_000;

  private final HttpClient client = new HttpClient();

  /** What is sent of a request. It holds nothing of the web server's, which reuses its objects. */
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
   * With TLS, a node shows its own certificate to the others, and trusts what its server trusts.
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
    // Redirects, challenges and encodings are the caller's to deal with.
    client.getProtocolHandlers().clear();
    client.getContentDecoderFactories().clear();
  }

  /** A request that has yet to be sent. It may be silent for ever, as a long step is. */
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

  /** Its path and query. The service lets people type characters there that a URI may not have. */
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
