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
 * One world's way into the store. Changes gather in an open batch while the one before is being
 * committed. A batch that the store does not take is kept and tried again, so the store never has a
 * gap, and the world in memory never has to go back. If the store turns out to have lost commits,
 * the world is saved whole, and its history begins anew there. No method waits for the store.
 */
public final class WorldLog {
  private static final int MAX_ENTRIES = 16_384;
  private static final long MAX_BYTES = 256L << 20;

  private static final long MAX_ROW_BYTES = 8 << 20;

  final String name;
  final long id;
  final Ownership ownership;

  /** The world whose name this one has taken, or null. */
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

  /** The world's row once all that this log has been told is committed. */
  public synchronized WorldRow row() {
    return new WorldRow(name, id, ownership.token(), commits, head, summary);
  }

  /** The id of the world in the store. */
  public long id() {
    return id;
  }

  /** How far the world has come, stored or not. */
  public synchronized JournalHead head() {
    return head;
  }

  /** Completes if another process has taken the world over: with true if it has deleted it. */
  public CompletableFuture<Boolean> whenDeposed() {
    return deposed;
  }

  /**
   * Runs an action once, when the store is next found to have lost commits. Nothing more is
   * committed until the history is {@linkplain #restart restarted}.
   */
  public void onNextLoss(Runnable action) {
    onLoss.set(action);
  }

  /** The commit after which all that anyone may wait for is stored. */
  public synchronized Commit commit() {
    return lastAwaited;
  }

  /** Whether the store is failing to take what this world sends. */
  public synchronized boolean isStalled() {
    return stalled;
  }

  /** Whether nothing more can be stored. */
  public synchronized boolean isClosed() {
    return refusal != null;
  }

  /** Whether as much waits for the store as may. */
  public synchronized boolean isFull() {
    return hasAllEntries() || (open != null && open.rows.bytes() >= MAX_ROW_BYTES);
  }

  private boolean hasAllEntries() {
    return open != null && (open.entries.size() >= MAX_ENTRIES || open.bytes >= MAX_BYTES);
  }

  /** Refuses a change that could not be stored soon, before it is made. */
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

  /** Notes a tick, which is stored within a second. */
  public synchronized void advance(long tick) {
    head = new JournalHead(tick, head.seq(), head.course());
    batch();
  }

  /**
   * Adds rows of tables, in one commit with the tick or the write that {@code record} tells this
   * log of.
   */
  public synchronized void addRows(List<TableChunk> rows, Runnable record) {
    record.run();
    rows.forEach(
        chunk -> {
          batch().rows.add(chunk);
          batch().bytes += chunk.bytes();
        });
  }

  /** Appends a write. */
  public synchronized void append(String text, String outcome, @Nullable Receipt receipt) {
    annotate(text, outcome);
    awaitedBatch(receipt);
  }

  /** Appends an entry for which nobody waits. */
  public synchronized void annotate(String text, String outcome) {
    head = new JournalHead(head.tick(), head.seq() + 1, head.course());
    CommitBatch batch = batch();
    batch.entries.add(new JournalEntry(head.seq(), head.tick(), text, outcome));
    batch.bytes += text.length();
  }

  /** Notes a new course, for which nobody waits. */
  public synchronized void noteCourse(String course) {
    head = new JournalHead(head.tick(), head.seq(), course);
    batch();
  }

  /** Sets the course. */
  public synchronized void setCourse(String course, @Nullable Receipt receipt) {
    noteCourse(course);
    awaitedBatch(receipt);
  }

  /** Adds a snapshot whose bytes are stored. It counts from the commit that has its entries. */
  public synchronized void add(Checkpoint checkpoint) {
    batch().checkpoints.add(checkpoint);
  }

  /**
   * Begins the history anew at a snapshot of the world as it is now, whose bytes are stored. What
   * the store has from before is set aside.
   */
  public synchronized void restart(Checkpoint checkpoint) {
    CommitBatch batch = awaitedBatch(null);
    batch.checkpoints.clear();
    batch.checkpoints.add(checkpoint);
    batch.restart = checkpoint;
    committer.schedule(this, true);
  }

  /** Stores what the world is to be listed by while it is not loaded. */
  public synchronized void summarise(String text) {
    if (!text.equals(summary)) {
      summary = text;
      batch().summary = text;
    }
  }

  /**
   * Has all that there is committed at once, but makes no read wait for that. On a server it
   * commits even if nothing has changed, which shows whether the server still has the world.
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

  /** Keeps what is not yet being committed out of the store, until as many are released. */
  public synchronized void hold() {
    holds++;
    awaitedBatch(null);
  }

  /** Releases holds. */
  public synchronized void release(int count) {
    holds -= count;
    committer.schedule(this, true);
  }

  /** Deletes the world. What is still on its way is dropped, and all that follows is refused. */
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
   * Closes it for a commit that deletes the world. Nobody hears the reason before that is stored.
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

  /** Drops what is still on its way, and refuses all that follows. */
  public void close(RuntimeException reason) {
    shut(reason).accept(reason);
  }

  /** Takes nothing more, and returns how to tell those who wait, now or later. */
  private synchronized Consumer<RuntimeException> shut(RuntimeException reason) {
    if (refusal != null) {
      return told -> {};
    }
    refusal = reason;
    // The committer may keep this log for another round, and must not keep its world alive.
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

  /** The open batch; after the close, one that goes nowhere. */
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

  /** The batch to commit next, if there is one. */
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

  /** The store is not taking this world's changes. Those who wait are told so. */
  public void stall() {
    List<CommitBatch> delayed;
    synchronized (this) {
      delayed = waiting();
      stalled = !delayed.isEmpty();
      committer.noteStall();
      committer.schedule(this, false);
    }
    delayed.forEach(batch -> batch.commit.stall());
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
