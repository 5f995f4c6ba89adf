package dev.orrery.service.internal.store;

import dev.orrery.spec.internal.data.TableChunk;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The write-behind buffer between one world and the database. The world's turn adds changes, and
 * the {@link Committer}'s thread takes them out in batches. It is thread-safe, and no method waits
 * for the database.
 *
 * <p>There are at most two batches. Changes collect in the open batch while the sealed batch is
 * being committed. A batch that fails is kept and retried, so the stored journal never has a gap
 * and the world in memory never has to roll back. While a batch is failing, the log is stalled and
 * {@link #checkWritable} rejects new writes. It also rejects them when the open batch is too large,
 * which provides backpressure.
 *
 * <p>If the store turns out to have lost commits, the world is saved in full, and its history
 * restarts at that snapshot.
 */
public final class WorldLog {
  private static final int MAX_ENTRIES = 16_384;
  private static final long MAX_BYTES = 256L << 20;

  private static final long MAX_ROW_BYTES = 8 << 20;

  final String name;
  final long id;
  final Ownership ownership;

  /** The ownership of the world that this one replaces, or null. */
  final @Nullable Ownership replaced;

  private final Committer committer;
  private final CompletableFuture<Boolean> deposed = new CompletableFuture<>();

  private final AtomicReference<@Nullable Runnable> onLoss = new AtomicReference<>();

  private JournalHead head;
  private long commits;
  private @Nullable String summary;
  private @Nullable CommitBatch open;
  private @Nullable CommitBatch sealed;
  private Commit lastAwaited = Commit.DONE;
  private int holds;
  private boolean stalled;
  private @Nullable RuntimeException refusal;

  WorldLog(Committer committer, WorldRow row, Ownership ownership, @Nullable Ownership replaced) {
    this.committer = committer;
    this.name = row.name();
    this.id = row.id();
    this.ownership = ownership;
    this.replaced = replaced;
    this.head = row.head();
    this.commits = row.commits();
    this.summary = row.summary();
  }

  /** Returns the row that the world will have once all pending changes are committed. */
  public synchronized WorldRow row() {
    return new WorldRow(name, id, ownership.token(), commits, head, summary);
  }

  /** The id of the world in the store. */
  public long id() {
    return id;
  }

  /** Returns the latest journal position, including changes that are not committed yet. */
  public synchronized JournalHead head() {
    return head;
  }

  /**
   * Completes if another process takes the world over: with true if that process deleted it, and
   * otherwise with false.
   */
  public CompletableFuture<Boolean> whenDeposed() {
    return deposed;
  }

  /**
   * Runs an action once, when the store is next found to have lost commits. Nothing more is
   * committed until the history is {@linkplain #restart restarted}.
   */
  public synchronized void onNextLoss(Runnable action) {
    // A sleeping world keeps its closed log, which must not keep the world in memory.
    if (refusal == null) {
      onLoss.set(action);
    }
  }

  /** Returns the commit that covers every change so far that a reply must wait for. */
  public synchronized Commit commit() {
    return lastAwaited;
  }

  /** Whether commits of this world's changes are currently failing. */
  public synchronized boolean isStalled() {
    return stalled;
  }

  /** Whether the log is closed, so that nothing more can be stored. */
  public synchronized boolean isClosed() {
    return refusal != null;
  }

  /** Whether the open batch has reached its size limit. */
  public synchronized boolean isFull() {
    return hasAllEntries() || (open != null && open.rows.bytes() >= MAX_ROW_BYTES);
  }

  private boolean hasAllEntries() {
    return open != null && (open.entries.size() >= MAX_ENTRIES || open.bytes >= MAX_BYTES);
  }

  /** Throws if a change could not be committed soon. Call this before making the change. */
  public synchronized void checkWritable() {
    if (refusal != null) {
      throw refusal;
    }
    if (stalled || committer.isAway()) {
      throw StoreException.away();
    }
    if (hasAllEntries()) {
      throw new StoreException(
          StoreException.Kind.BUSY,
          "The store is behind with the world '" + name + "'. Try again shortly.");
    }
  }

  synchronized void create(Checkpoint first, List<TableChunk> rows, @Nullable Receipt receipt) {
    CommitBatch batch = awaitedBatch(receipt);
    rows.forEach(batch.rows::add);
    batch.creates = true;
    batch.summary = summary;
    batch.checkpoints.add(first);
  }

  /**
   * Records that a tick has run. No reply waits for this, and it is normally committed within a
   * second.
   */
  public synchronized void advance(long tick) {
    head = new JournalHead(tick, head.seq(), head.runSettings());
    batch();
  }

  /**
   * Adds table rows to the same batch as the tick or write that {@code record} adds to this log.
   */
  public synchronized void addRows(List<TableChunk> rows, Runnable record) {
    record.run();
    rows.forEach(
        chunk -> {
          batch().rows.add(chunk);
          batch().bytes += chunk.bytes();
        });
  }

  /** Appends a journal entry that replies must wait for, and requests an immediate commit. */
  public synchronized void append(String text, String outcome, @Nullable Receipt receipt) {
    annotate(text, outcome);
    awaitedBatch(receipt);
  }

  /** Appends a journal entry that no reply waits for. */
  public synchronized void annotate(String text, String outcome) {
    head = new JournalHead(head.tick(), head.seq() + 1, head.runSettings());
    CommitBatch batch = batch();
    batch.entries.add(new JournalEntry(head.seq(), head.tick(), text, outcome));
    batch.bytes += text.length();
  }

  /** Records new run settings without making replies wait for them. */
  public synchronized void noteRunSettings(String runSettings) {
    head = new JournalHead(head.tick(), head.seq(), runSettings);
    batch();
  }

  /** Records new run settings that replies must wait for, and requests an immediate commit. */
  public synchronized void setRunSettings(String runSettings, @Nullable Receipt receipt) {
    noteRunSettings(runSettings);
    awaitedBatch(receipt);
  }

  /**
   * Adds a checkpoint whose snapshot is already written. It takes effect with a commit, so never
   * before the journal entries that it covers.
   */
  public synchronized void add(Checkpoint checkpoint) {
    batch().checkpoints.add(checkpoint);
  }

  /**
   * Restarts the history at an already written snapshot of the world's current state. Earlier
   * history in the store is no longer used.
   */
  public synchronized void restart(Checkpoint checkpoint) {
    CommitBatch batch = awaitedBatch(null);
    batch.checkpoints.clear();
    batch.checkpoints.add(checkpoint);
    batch.restart = checkpoint;
    committer.schedule(this, true);
  }

  /** Stores the summary from which the world is listed while it is not loaded. */
  public synchronized void summarise(String text) {
    if (!text.equals(summary)) {
      summary = text;
      batch().summary = text;
    }
  }

  /**
   * Requests an immediate commit of all pending changes, without making reads wait for it. On
   * PostgreSQL it commits even if nothing has changed, which verifies that the server still has the
   * world.
   */
  public synchronized Commit flush() {
    if (refusal != null || (open == null && sealed == null && !committer.mayLoseCommits())) {
      return lastAwaited;
    }
    CommitBatch batch = batch();
    batch.urgent = true;
    committer.schedule(this, !stalled);
    return batch.commit;
  }

  /**
   * Keeps the open batch from being committed until every hold has been released, so that several
   * changes are committed atomically.
   */
  public synchronized void hold() {
    holds++;
    awaitedBatch(null);
  }

  /** Releases holds. */
  public synchronized void release(int count) {
    holds -= count;
    committer.schedule(this, true);
  }

  /** Deletes the world. Uncommitted changes are dropped, and later ones are rejected. */
  public Commit delete(RuntimeException reason) {
    return supersede(
        reason,
        () -> {
          synchronized (this) {
            sealed = new CommitBatch(this, head);
            sealed.deletes = true;
            committer.schedule(this, true);
            return sealed.commit;
          }
        });
  }

  /**
   * Closes the log in favour of a commit that deletes the world. Waiters get the reason only once
   * that commit has succeeded. If it stalls, they are told that the store is unavailable.
   */
  public Commit supersede(RuntimeException reason, Supplier<Commit> deletion) {
    Consumer<RuntimeException> tell = shut(reason);
    Commit commit = deletion.get();
    var unused =
        commit
            .acknowledged()
            .whenComplete(
                (stored, away) -> tell.accept(away == null ? reason : StoreException.away()));
    return commit;
  }

  /** Drops uncommitted changes, and rejects later ones. */
  public void close(RuntimeException reason) {
    shut(reason).accept(reason);
  }

  /**
   * Closes the log, and returns a callback that fails its waiters. The caller may run that now or
   * later.
   */
  private synchronized Consumer<RuntimeException> shut(RuntimeException reason) {
    if (refusal != null) {
      return told -> {};
    }
    refusal = reason;
    // The committer may reference this log for another round, which must not keep the world from
    // being garbage collected.
    onLoss.set(null);
    List<CommitBatch> dropped = waiting();
    open = null;
    sealed = null;
    Commit never = new Commit();
    lastAwaited = never;
    return told -> {
      dropped.forEach(batch -> batch.abandon(told));
      never.abandon(told);
    };
  }

  /**
   * Returns the open batch, creating it if necessary. A closed log returns a throwaway batch that
   * is never committed.
   */
  private CommitBatch batch() {
    if (refusal != null) {
      return new CommitBatch(this, head);
    }
    if (open == null) {
      open = new CommitBatch(this, head);
      committer.schedule(this, false);
    }
    open.head = head;
    return open;
  }

  private CommitBatch awaitedBatch(@Nullable Receipt receipt) {
    CommitBatch batch = batch();
    if (refusal != null) {
      return batch;
    }
    if (receipt != null) {
      receipt.claim().retain();
      batch.receipts.add(receipt);
    }
    if (lastAwaited != batch.commit) {
      lastAwaited = batch.commit;
      if (stalled) {
        batch.commit.stall();
      } else {
        committer.schedule(this, true);
      }
    }
    return batch;
  }

  private List<CommitBatch> waiting() {
    return Stream.of(sealed, open).filter(Objects::nonNull).toList();
  }

  /**
   * Returns the batch to commit next, or null. A sealed batch is returned again until it has been
   * committed.
   */
  synchronized @Nullable CommitBatch take() {
    if (open != null && holds == 0 && (sealed == null || open.restart != null)) {
      if (sealed != null) {
        open.absorb(sealed);
      }
      open.commitsBefore = commits;
      sealed = open;
      open = null;
    }
    return sealed;
  }

  void committed(CommitBatch batch) {
    synchronized (this) {
      if (sealed != batch) {
        return;
      }
      sealed = null;
      commits++;
      stalled = open != null && open.commit.hasStalled();
      if (open != null) {
        committer.schedule(this, open.urgent || lastAwaited == open.commit);
      }
    }
    batch.succeed();
  }

  /**
   * Stalls the log, unless the batch was dropped while it was being written. The deletion that has
   * taken its place may well succeed, so it must not be reported as stalled.
   */
  void failed(CommitBatch batch) {
    List<CommitBatch> delayed;
    synchronized (this) {
      delayed = sealed == batch ? markStalled() : List.of();
    }
    delayed.forEach(waiting -> waiting.commit.stall());
  }

  /**
   * Marks the log as stalled because its changes cannot be committed now, and fails the
   * acknowledgements that requests wait for. The changes are kept for a retry.
   */
  public void stall() {
    markStalled().forEach(batch -> batch.commit.stall());
  }

  /** Returns the delayed batches, whose waiters the caller must notify outside this lock. */
  private synchronized List<CommitBatch> markStalled() {
    List<CommitBatch> delayed = waiting();
    stalled = !delayed.isEmpty();
    committer.noteStall();
    committer.schedule(this, false);
    return delayed;
  }

  void refused(CommitBatch batch, BatchWriter.Refusal why) {
    if (why == BatchWriter.Refusal.LOST) {
      committer.schedule(this, false);
      Runnable action = onLoss.getAndSet(null);
      if (action != null) {
        action.run();
      }
      return;
    }
    StoreException moved = StoreException.moved(name);
    close(moved);
    if (batch.deletes) {
      batch.abandon(moved);
    }
    deposed.complete(why == BatchWriter.Refusal.DELETED);
  }
}
