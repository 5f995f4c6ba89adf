package dev.orrery.service.internal.http;

import dev.orrery.service.internal.store.Receipts;
import dev.orrery.spec.internal.commands.Outcome;
import jakarta.servlet.http.HttpServletRequest;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/**
 * Does the work of a POST or a feed once, however often it is repeated with one Idempotency-Key.
 */
public final class Idempotency {
  private static final Pattern KEY = Pattern.compile("[ -~]{1,255}");

  private final Receipts receipts;

  /** Remembers first replies in these receipts. */
  public Idempotency(Receipts receipts) {
    this.receipts = receipts;
  }

  /** The outcome of the work, or that of its first time. The request's body must have been read. */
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
