package dev.orrery.service.internal.history;

import dev.orrery.service.internal.store.Claim;
import dev.orrery.service.internal.store.Commit;
import dev.orrery.service.internal.store.JournalHead;
import dev.orrery.service.internal.store.Receipt;
import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.Outcome;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Records the writes, ticks and status changes of one world, so that it can be recovered and
 * replayed.
 *
 * <p>The world's turn calls the recording methods, and any thread may call {@link #commit}. The
 * default methods record nothing. {@link StoredJournal} is the implementation for stored worlds.
 */
public interface Journal {
  /** Returns the journal of a read-only world, which rejects every change with this exception. */
  static Journal refusing(RuntimeException refusal) {
    return new Journal() {
      @Override
      public void checkWritable() {
        throw refusal;
      }
    };
  }

  /** Returns the journal of a world that is not stored. It records only receipts. */
  static Journal forgetful(Consumer<Receipt> receipts) {
    return new Journal() {
      @Override
      public void wrote(String entry, Outcome outcome, long nanos, @Nullable Claim claim) {
        settingsChanged("", Receipt.of(claim, outcome));
      }

      @Override
      public void settingsChanged(String runSettings, @Nullable Receipt receipt) {
        if (receipt != null) {
          receipts.accept(receipt);
        }
      }
    };
  }

  /**
   * Serialises a command as a journal entry. Where possible, call this on the thread that parsed
   * the command, so that the world's turn is spared the work.
   */
  default String entryFor(Command command, @Nullable String caller) {
    return "";
  }

  /** Throws if a change could not be recorded. Call this before making the change. */
  default void checkWritable() {}

  /** Whether the buffer of uncommitted changes is full, so that ticks must wait. */
  default boolean isFull() {
    return false;
  }

  /** Records a write that has been applied and flushed, and how long that took. */
  default void wrote(String entry, Outcome outcome, long nanos, @Nullable Claim claim) {}

  /** Records a tick, and how long it took. */
  default void ticked(long nanos) {}

  /** Records new run settings, given as JSON. Replies wait until they are committed. */
  default void settingsChanged(String runSettings, @Nullable Receipt receipt) {}

  /**
   * Records the run settings of a step that has begun. No reply waits for this, since the client is
   * answered only when the step ends.
   */
  default void beganStep(String runSettings) {}

  /**
   * Commits everything that {@code record} adds to this journal atomically.
   *
   * @param failed whether the world has failed. A replay might not reproduce the failure, so the
   *     changes are then committed only together with a snapshot, from which later replays start
   */
  default void together(boolean failed, Runnable record) {
    record.run();
  }

  /**
   * Notes that the world was loaded by a replay, so that a snapshot is due and the next load need
   * not repeat it.
   *
   * @param upgraded whether the versions of its modules differ from those in the snapshot that it
   *     was loaded from
   */
  default void replayed(boolean upgraded) {}

  /**
   * Takes a checksum or a snapshot if one is due.
   *
   * @throws WorldException if the world holds what no snapshot can
   */
  default void keepHouse() {}

  /**
   * Commits all pending changes, with a snapshot if there would be anything to replay, so that the
   * world can be unloaded.
   *
   * @param summary gives the world's summary as of the stored head, or null to store none
   */
  default Commit saveAll(Function<JournalHead, @Nullable String> summary) {
    return commit();
  }

  /**
   * Writes a snapshot on the calling thread, and restarts the world's history at it. Whatever
   * {@code record} adds to this journal is committed with it.
   *
   * @throws RuntimeException if the world cannot be saved now
   */
  default void restart(Runnable record) {}

  /**
   * Requests an immediate commit of all changes, including ticks, so that they are not run again
   * after a crash.
   */
  default Commit flush() {
    return commit();
  }

  /**
   * Returns the commit that must succeed before the world's current state may be shown to a client.
   */
  default Commit commit() {
    return Commit.DONE;
  }
}
