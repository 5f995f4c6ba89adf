package dev.orrery.service.internal.store;

import dev.orrery.spec.internal.data.TableChunks;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one world adds to the store in one transaction. Adding it twice is the same as once. */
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

  /** Whether it is to be committed at once, though no request waits for it. */
  boolean urgent;

  /** How many commits the world has had before this one. */
  long commitsBefore;

  /** A new summary, or null to leave the stored one. */
  @Nullable String summary;

  /**
   * The snapshot at which the world's history begins anew, whatever the store has of it; or null.
   */
  @Nullable Checkpoint restart;

  CommitBatch(WorldLog log, JournalHead head) {
    this.log = log;
    this.head = head;
  }

  /** Takes the place of the batch before it, which the store has not taken. */
  void absorb(CommitBatch earlier) {
    entries.addAll(0, earlier.entries);
    receipts.addAll(0, earlier.receipts);
    summary = summary == null ? earlier.summary : summary;
    // These are not joined, since the store may have some of the earlier ones.
    rows.all().addAll(0, earlier.rows.all());
    earlier.commit.follow(commit);
  }

  /** Tells all who wait that it is stored. */
  void succeed() {
    receipts.forEach(receipt -> receipt.claim().release());
    commit.succeed();
  }

  /** Tells all who wait that it will never be. */
  void abandon(RuntimeException reason) {
    receipts.forEach(receipt -> receipt.claim().release());
    commit.abandon(reason);
  }
}
