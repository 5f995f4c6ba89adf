package dev.orrery.service.internal.store;

import java.util.concurrent.CompletableFuture;

/**
 * A handle for waiting until a set of changes is committed to the database.
 *
 * <p>It has two futures. {@link #ended} waits through an outage for the final result. {@link
 * #acknowledged} fails as soon as the commit stalls, so that a client can be told to retry.
 */
public final class Commit {
  /** A commit that has already succeeded, for changes that are stored or need no storing. */
  public static final Commit DONE = new Commit();

  static {
    DONE.succeed();
  }

  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final CompletableFuture<Boolean> acknowledged = new CompletableFuture<>();

  Commit() {}

  /**
   * Completes with true once the changes are committed, however long that takes, or with false if
   * they never will be.
   */
  public CompletableFuture<Boolean> ended() {
    return ended;
  }

  /**
   * Completes once the changes are committed, or fails as soon as the commit stalls or is
   * abandoned. A stalled commit may still succeed later.
   */
  public CompletableFuture<?> acknowledged() {
    return isStored() ? ended : acknowledged;
  }

  /** Whether the changes have been committed. */
  public boolean isStored() {
    return ended.getNow(false);
  }

  boolean hasStalled() {
    return acknowledged.isCompletedExceptionally();
  }

  void succeed() {
    ended.complete(true);
    acknowledged.complete(true);
  }

  /** Makes this commit complete in the same way as another. */
  void follow(Commit other) {
    var unused = other.ended.thenAccept(ended::complete);
    var unusedToo =
        other.acknowledged.handle(
            (stored, failure) ->
                failure == null
                    ? acknowledged.complete(true)
                    : acknowledged.completeExceptionally(failure));
  }

  void stall() {
    acknowledged.completeExceptionally(StoreException.away());
  }

  void abandon(RuntimeException reason) {
    ended.complete(false);
    acknowledged.completeExceptionally(reason);
  }
}
