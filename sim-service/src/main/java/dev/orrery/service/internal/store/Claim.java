package dev.orrery.service.internal.store;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.commands.Outcome;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An in-memory lock on an Idempotency-Key whose request is in progress.
 *
 * <p>The claim is reference-counted: the request holds it, and so does the batch that carries its
 * {@link Receipt}. It is freed only when the request has been rejected or the receipt is committed,
 * so a retry of an accepted request always finds either the claim or the receipt.
 */
public final class Claim {
  final CompletableFuture<Outcome> reply = new CompletableFuture<>();
  private final String key;
  private final String fingerprint;
  private final Consumer<Claim> free;
  private final AtomicInteger holders = new AtomicInteger(1);

  // How the client's reply differs from the outcome of the work. The receipt includes this, so that
  // a retry gets the same reply.
  volatile UnaryOperator<Outcome> amendment = UnaryOperator.identity();
  volatile @Nullable WorldException refusal;

  /**
   * The claim of the original request, if this is a retry that arrived while their world was
   * loading.
   */
  volatile @Nullable Claim first;

  Claim(String key, String fingerprint, Consumer<Claim> free) {
    this.key = key;
    this.fingerprint = fingerprint;
    this.free = free;
  }

  /** The key. */
  public String key() {
    return key;
  }

  /** A digest of the request. */
  public String fingerprint() {
    return fingerprint;
  }

  /**
   * Registers a change that turns the work's outcome into the client's reply. Call this before the
   * work begins.
   */
  public void amend(UnaryOperator<Outcome> change) {
    amendment = change;
  }

  /** Records that the reply will be this error, even though the work has taken effect. */
  public void endWith(WorldException reason) {
    refusal = reason;
  }

  /**
   * Whether the original request turned out to be in progress already. The caller must then fail
   * this attempt, and the client gets the original's reply.
   */
  public boolean isRepeat() {
    return first != null;
  }

  void retain() {
    holders.incrementAndGet();
  }

  void release() {
    if (holders.decrementAndGet() == 0) {
      free.accept(this);
    }
  }

  private CompletableFuture<Outcome> replyOfFirst(Throwable failure) {
    Claim earlier = first;
    return earlier == null ? CompletableFuture.failedFuture(failure) : earlier.reply;
  }

  /**
   * Completes this claim's reply from the request's work, and releases the request's hold when the
   * work ends.
   */
  public void follow(CompletableFuture<Outcome> work) {
    var unused =
        work.exceptionallyCompose(this::replyOfFirst)
            .whenComplete(
                (outcome, failure) -> {
                  release();
                  if (failure == null) {
                    reply.complete(outcome);
                  } else {
                    reply.completeExceptionally(failure);
                  }
                });
  }
}
