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
 * Records what happens to one world. The world's turn tells it, and any thread may ask for its
 * {@link #commit}. Unless it is overridden, a method records nothing.
 */
public interface Journal {
  /** The journal of a world that may be read, but not changed. */
  static Journal refusing(RuntimeException refusal) {
    return new Journal() {
      @Override
      public void checkWritable() {
        throw refusal;
      }
    };
  }

  /** The journal of a world that is not stored. It keeps nothing but receipts. */
  static Journal forgetful(Consumer<Receipt> receipts) {
    return new Journal() {
      @Override
      public void wrote(String entry, Outcome outcome, long nanos, @Nullable Claim claim) {
        steered("", Receipt.of(claim, outcome));
      }

      @Override
      public void steered(String course, @Nullable Receipt receipt) {
        if (receipt != null) {
          receipts.accept(receipt);
        }
      }
    };
  }

  /** The entry for a command. This is for the thread that parsed it. */
  default String entryFor(Command command, @Nullable String caller) {
    return "";
  }

  /** Refuses a change that could not be recorded, before it is made. */
  default void checkWritable() {}

  /** Whether it holds all that it may of what the store has yet to take. */
  default boolean isFull() {
    return false;
  }

  /** A write has been applied and flushed, which took this long. */
  default void wrote(String entry, Outcome outcome, long nanos, @Nullable Claim claim) {}

  /** A tick has run, which took this long. */
  default void ticked(long nanos) {}

  /** The course has changed, and somebody is to be told so. */
  default void steered(String course, @Nullable Receipt receipt) {}

  /** A step has begun, which nobody is told of before it ends. */
  default void beganStep(String course) {}

  /**
   * Has all that {@code record} tells this journal committed as one.
   *
   * @param failed whether that is a failure. As it might not recur, it is then committed only
   *     together with a snapshot, behind which no replay needs to look
   */
  default void together(boolean failed, Runnable record) {
    record.run();
  }

  /**
   * The world has come back by a replay, which a snapshot should spare the next loading.
   *
   * @param upgraded whether its modules have other versions than in the snapshot that it came from
   */
  default void replayed(boolean upgraded) {}

  /**
   * Takes a checksum or a snapshot if one is due.
   *
   * @throws WorldException if the world holds what no snapshot can
   */
  default void keepHouse() {}

  /**
   * Stores a snapshot if there is anything to replay, and all that waits, so that the world can
   * leave this process's memory.
   *
   * @param summary gives what to list the world by, as of the head that is stored; or null for
   *     nothing
   */
  default Commit saveAll(Function<JournalHead, @Nullable String> summary) {
    return commit();
  }

  /**
   * Stores a snapshot at once, at which the world's history begins anew. What {@code record} tells
   * this journal is committed with it.
   *
   * @throws RuntimeException if the world cannot be saved now
   */
  default void restart(Runnable record) {}

  /**
   * Has all that the world holds committed now, its ticks too, which no crash will then run again.
   */
  default Commit flush() {
    return commit();
  }

  /** The commit before which nothing that the world now holds may be shown. */
  default Commit commit() {
    return Commit.DONE;
  }
}
