package dev.orrery.service.internal.store;

import dev.orrery.spec.internal.data.TableChunks;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The changes of one world that are committed together in one transaction. Writing a batch is
 * idempotent, so it can be retried when the result of a commit is unknown.
 */
final class CommitBatch {
  final WorldLog log;
  final Commit commit = new Commit();
  final List<JournalEntry> entries = new ArrayList<>();
  final List<Receipt> receipts = new ArrayList<>();
  final List<Checkpoint> checkpoints = new ArrayList<>();
  final TableChunks rows = new TableChunks();
  JournalHead head;
  long bytes;
  boolean creates;
  boolean deletes;

  /** Whether to commit the batch immediately, even though no request waits for it. */
  boolean urgent;

  /** How many commits the world has had before this one. */
  long commitsBefore;

  /** A new summary, or null to leave the stored one. */
  @Nullable String summary;

  /**
   * The snapshot at which the world's history restarts, regardless of what the store has of the
   * world; or null.
   */
  @Nullable Checkpoint restart;

  CommitBatch(WorldLog log, JournalHead head) {
    this.log = log;
    this.head = head;
  }

  /** Merges in the preceding batch, which has not been committed, and takes over its waiters. */
  void absorb(CommitBatch earlier) {
    entries.addAll(0, earlier.entries);
    receipts.addAll(0, earlier.receipts);
    summary = summary == null ? earlier.summary : summary;
    // Keep the chunks separate, since the store may already have some of the earlier ones.
    rows.all().addAll(0, earlier.rows.all());
    earlier.commit.follow(commit);
  }

  /** Releases the batch's claims, and tells waiters that it is committed. */
  void succeed() {
    receipts.forEach(receipt -> receipt.claim().release());
    commit.succeed();
  }

  /** Releases the batch's claims, and tells waiters that it will never be committed. */
  void abandon(RuntimeException reason) {
    receipts.forEach(receipt -> receipt.claim().release());
    commit.abandon(reason);
  }
}
