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
 * Gives each of our requests a lease of memory until it ends, and keeps slow clients from taking
 * all of the web server's threads. It is the outermost of our filters.
 */
public final class RequestBudget implements Filter {
  private static final String SHARE = RequestBudget.class.getName();

  private final MemoryAccount account;
  private final Predicate<HttpServletRequest> ours;
  private final Semaphore longReplies;

  /**
   * What one request may use.
   *
   * @param waiting holds its connection while it waits without a thread, unless its lease does
   * @param longReplies has a permit for each thread that may wait for a client to read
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

  /** Covers the requests that pass a test, on a web server with so many threads. */
  public RequestBudget(MemoryAccount account, Predicate<HttpServletRequest> ours, int threads) {
    this.account = account;
    this.ours = ours;
    this.longReplies = new Semaphore(Math.max(1, threads / 2));
  }

  /** The memory that a request holds. */
  public static Lease leaseOf(HttpServletRequest request) {
    return requireNonNull(shareOf(request)).lease;
  }

  /** Null for a request that is not one of ours. */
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
