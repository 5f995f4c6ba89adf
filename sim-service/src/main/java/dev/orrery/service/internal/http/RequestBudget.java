package dev.orrery.service.internal.http;

import static java.util.Objects.requireNonNull;

import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.memory.MemoryAccount;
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
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A servlet filter that gives each request to Orrery's routes a memory {@link Lease}, and closes it
 * when the request ends. It also holds the permits that keep slow clients from blocking all of the
 * web server's threads. It is the outermost of Orrery's filters.
 */
public final class RequestBudget implements Filter {
  private static final String SHARE = RequestBudget.class.getName();

  private final MemoryAccount account;
  private final Predicate<HttpServletRequest> ours;
  private final Semaphore longReplies;

  /**
   * The resources that one request may use.
   *
   * @param waiting accounts for the connection's memory while the request is asynchronous, as far
   *     as its lease does not already cover that
   * @param longReplies has a permit for each thread that may block while a client reads
   */
  record Share(Lease lease, Lease waiting, Semaphore longReplies) implements AsyncListener {
    @Override
    public void onComplete(AsyncEvent event) {
      lease.close();
      waiting.close();
    }

    @Override
    public void onError(AsyncEvent event) {
      onComplete(event);
    }

    @Override
    public void onTimeout(AsyncEvent event) {}

    @Override
    public void onStartAsync(AsyncEvent event) {
      event.getAsyncContext().addListener(this);
    }
  }

  /**
   * Creates a filter for the requests that match {@code ours}, on a web server with the given
   * number of threads.
   */
  public RequestBudget(MemoryAccount account, Predicate<HttpServletRequest> ours, int threads) {
    this.account = account;
    this.ours = ours;
    this.longReplies = new Semaphore(Math.max(1, threads / 2));
  }

  /** Returns the memory lease of a request. */
  public static Lease leaseOf(HttpServletRequest request) {
    return requireNonNull(shareOf(request)).lease;
  }

  /** Returns the resources of a request, or null if it is not for one of Orrery's routes. */
  static @Nullable Share shareOf(HttpServletRequest request) {
    return (Share) request.getAttribute(SHARE);
  }

  @Override
  public void doFilter(ServletRequest servletRequest, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    HttpServletRequest request = (HttpServletRequest) servletRequest;
    if (!ours.test(request)) {
      chain.doFilter(request, response);
      return;
    }
    Share share = new Share(account.open(), account.open(), longReplies);
    request.setAttribute(SHARE, share);
    try {
      chain.doFilter(request, response);
      BodyIntake.discardRest(request, (HttpServletResponse) response);
    } finally {
      if (request.isAsyncStarted()) {
        share.waiting.record(Math.max(0, Lease.CONNECTION_BYTES - share.lease.bytes()));
        request.getAsyncContext().addListener(share);
      } else {
        share.lease.close();
      }
    }
  }
}
