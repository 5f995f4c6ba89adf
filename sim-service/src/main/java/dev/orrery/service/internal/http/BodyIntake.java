package dev.orrery.service.internal.http;

import dev.orrery.service.internal.memory.Lease;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;

/**
 * An interceptor that receives a request's body after all servlet filters have run and before the
 * controller does. Blocking reads are fastest, so up to an eighth of the server's threads may use
 * them. When those are all taken, for example by stalled clients, the body is read with
 * non-blocking I/O and the request is dispatched again once it has arrived.
 */
public final class BodyIntake implements HandlerInterceptor {
  private static final String BODY = BodyIntake.class.getName();
  private static final String LIMIT = BODY + ".limit";
  private static final int THREAD_SHARE = 8;
  private static final Set<String> METHODS_WITH_BODIES = Set.of("POST", "PUT", "PATCH");

  private final int maxBytes;
  private final Semaphore waitingThreads;

  /**
   * Creates an intake for bodies of up to {@code maxBytes}, on a web server with the given number
   * of threads.
   */
  public BodyIntake(long maxBytes, int threads) {

    this.maxBytes = Math.toIntExact(maxBytes);
    this.waitingThreads = new Semaphore(threads / THREAD_SHARE);
  }

  /** Lowers the body size limit for one request. */
  public static void limit(HttpServletRequest request, int bytes) {
    request.setAttribute(LIMIT, bytes);
  }

  /**
   * Returns the raw body of a request, or throws the exception with which it was rejected. Call it
   * only once for a request.
   */
  public static byte[] take(HttpServletRequest request) {
    return request.getAttribute(BODY) instanceof IncomingBody body ? body.take() : new byte[0];
  }

  @Override
  public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
      throws IOException {
    return RequestBudget.shareOf(request) == null || !isOurs(handler) || receive(request, response);
  }

  /** Whether a handler is one of Orrery's own routes. */
  public static boolean isOurs(Object handler) {
    return handler instanceof HandlerMethod method
        && method.getBeanType().getName().startsWith("dev.orrery.service.");
  }

  private static boolean mayHaveBody(HttpServletRequest request) {
    long length = request.getContentLengthLong();
    return length > 0
        || (length < 0
            && (METHODS_WITH_BODIES.contains(request.getMethod())
                || request.getHeader("Transfer-Encoding") != null));
  }

  /**
   * Receives the body, unless that was done already. Returns false if it is being read
   * asynchronously, in which case the request continues in a later dispatch.
   */
  public boolean receive(HttpServletRequest request, ServletResponse response) throws IOException {
    if (!mayHaveBody(request) || request.getAttribute(BODY) != null) {
      return true;
    }
    int limit =
        request.getAttribute(LIMIT) instanceof Integer own ? Math.min(own, maxBytes) : maxBytes;
    IncomingBody body =
        new IncomingBody(
            RequestBudget.leaseOf(request),
            request.getContentLengthLong(),
            limit,
            limit == maxBytes
                ? "Send it in parts, or raise orrery.limits.body-size."
                : "Send less.");
    request.setAttribute(BODY, body);
    if (waitingThreads.tryAcquire()) {
      try {
        readBlocking(request, body);
      } finally {
        waitingThreads.release();
      }
    } else if (!canListen(request)) {
      readBlocking(request, body);
    } else if (!request.getInputStream().isFinished()) {
      body.hold(Lease.CONNECTION_BYTES);
      if (!body.isRefused()) {
        new Listener(request.startAsync(request, response), body, AsyncContext::dispatch).start();
        return false;
      }
    }
    return true;
  }

  private static void readBlocking(HttpServletRequest request, IncomingBody body) {
    try {
      for (boolean more = true; more && !body.isRefused(); ) {
        more = body.readFrom(request.getInputStream());
      }
    } catch (IOException e) {
      body.refuse(cutShort());
    }
  }

  private static Problem cutShort() {
    return new Problem(Problem.Kind.MALFORMED_BODY, "The body was cut short. Send it again.");
  }

  /**
   * Returns whether the body can be read without blocking. An input stream that an application's
   * filter has substituted may not support read listeners.
   */
  private static boolean canListen(HttpServletRequest request) throws IOException {
    ServletRequest original = request;
    while (original instanceof ServletRequestWrapper wrapper) {
      original = wrapper.getRequest();
    }
    return request.isAsyncSupported() && request.getInputStream().equals(original.getInputStream());
  }

  /**
   * Flushes the response to a request whose body was not read, and discards the body
   * asynchronously. Otherwise the server would block a thread while it waits for the body.
   */
  static void discardRest(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    // An error that is not one of our problems may still have to go to the embedding application's
    // error page.
    boolean answered = response.getStatus() < 400 || isProblem(response);
    if (answered && !request.isAsyncStarted() && isUnread(request)) {
      response.flushBuffer();
      Lease lease = RequestBudget.leaseOf(request);
      lease.record(Lease.CONNECTION_BYTES);
      new Listener(
              request.startAsync(),
              new IncomingBody(lease, Long.MAX_VALUE - 1, 0, ""),
              AsyncContext::complete)
          .start();
    }
  }

  static boolean isProblem(HttpServletResponse response) {
    return String.valueOf(response.getContentType()).startsWith(Problem.MEDIA_TYPE);
  }

  /** Returns whether part of the body has yet to arrive and can be read without blocking. */
  static boolean isUnread(HttpServletRequest request) throws IOException {
    return mayHaveBody(request) && canListen(request) && !request.getInputStream().isFinished();
  }

  /**
   * Reads a body with non-blocking I/O. The server's own timeout disconnects a client that sends
   * nothing.
   */
  private static final class Listener implements ReadListener {
    private final AsyncContext async;
    private final ServletInputStream in;
    private final IncomingBody body;
    private final Consumer<AsyncContext> then;
    private boolean ended;

    Listener(AsyncContext async, IncomingBody body, Consumer<AsyncContext> then)
        throws IOException {
      this.async = async;
      this.in = async.getRequest().getInputStream();
      this.body = body;
      this.then = then;
    }

    void start() {
      async.setTimeout(0);
      in.setReadListener(this);
    }

    @Override
    public void onDataAvailable() throws IOException {
      while (!ended && !in.isFinished() && in.isReady()) {
        if (!body.readFrom(in)) {
          end(then);
        }
      }
    }

    @Override
    public void onAllDataRead() {
      end(then);
    }

    @Override
    public void onError(Throwable failure) {
      end(AsyncContext::complete);
    }

    private void end(Consumer<AsyncContext> how) {
      if (!ended) {
        ended = true;
        how.accept(async);
      }
    }
  }
}
