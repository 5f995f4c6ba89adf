package dev.orrery.service.internal.store;

import java.util.concurrent.CompletableFuture;

/** The fate of some changes on their way into the store. */
public final class Commit {
  /** That of changes that are in the store, or need not be. */
  public static final Commit DONE = new Commit();

  static {
    DONE.succeed();
  }

  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final CompletableFuture<Boolean> acknowledged = new CompletableFuture<>();

  Commit() {}

  /** Completes with true once they are stored, however long that takes; false if they never are. */
  public CompletableFuture<Boolean> ended() {
    return ended;
  }

  /** Completes once they are stored, or fails as soon as it is clear that this will take long. */
  public CompletableFuture<?> acknowledged() {
    return isStored() ? ended : acknowledged;
  }

  /** Whether they are in the store. */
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

  /** Has it end as another does. */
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
