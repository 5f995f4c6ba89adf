package dev.orrery.service.internal.store;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.commands.Outcome;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An Idempotency-Key whose request is under way. It is held until that request has been refused or
 * its receipt is in the store, so a repeat always finds one or the other.
 */
public final class Claim {
  final CompletableFuture<Outcome> reply = new CompletableFuture<>();
  private final String key;
  private final String fingerprint;
  private final Consumer<Claim> free;
  private final AtomicInteger holders = new AtomicInteger(1);

  // How the caller's reply differs from the outcome of the work. A repeat must get the same.
  volatile UnaryOperator<Outcome> amendment = UnaryOperator.identity();
  volatile @Nullable WorldException refusal;

  /**
   * The claim of the first request, if this is a repeat that came while their world was loading.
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

  /** The reply will be the outcome with this change. It must be told before the work begins. */
  public void amend(UnaryOperator<Outcome> change) {
    amendment = change;
  }

  /** The work has had its effect, and yet the reply will be this refusal. */
  public void endWith(WorldException reason) {
    refusal = reason;
  }

  /**
   * Whether the work has turned out to be under way already. It must then be refused, and gets that
   * reply.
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

  /** Takes the request's reply for its own, and lets go when that comes. */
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
