package dev.orrery.service.internal.http;

import dev.orrery.service.internal.store.Receipts;
import dev.orrery.spec.internal.commands.Outcome;
import jakarta.servlet.http.HttpServletRequest;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/**
 * Implements the Idempotency-Key header: a POST or a feed is executed only once, however often it
 * is retried with the same key.
 */
public final class Idempotency {
  private static final Pattern KEY = Pattern.compile("[ -~]{1,255}");

  private final Receipts receipts;

  /** Creates an instance that stores the outcome of each first attempt in these receipts. */
  public Idempotency(Receipts receipts) {
    this.receipts = receipts;
  }

  /**
   * Runs the work, or returns the stored outcome if the request is a retry. The request's body must
   * already have been read.
   */
  public CompletableFuture<Outcome> once(HttpServletRequest request, Receipts.Work work) {
    String key = request.getHeader(Bodies.IDEMPOTENCY_KEY);
    if (key == null) {
      return work.begin(null);
    }
    if (!KEY.matcher(key).matches()) {
      throw new Problem(
          Problem.Kind.BAD_REQUEST,
          "An Idempotency-Key has 1 to 255 printable ASCII characters. A UUID makes a good one.");
    }
    return receipts.once(key, Bodies.fingerprint(request), work);
  }
}
