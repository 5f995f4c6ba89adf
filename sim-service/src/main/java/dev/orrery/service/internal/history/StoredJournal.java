package dev.orrery.service.internal.history;

import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.store.Checkpoint;
import dev.orrery.service.internal.store.Claim;
import dev.orrery.service.internal.store.Commit;
import dev.orrery.service.internal.store.JournalHead;
import dev.orrery.service.internal.store.Receipt;
import dev.orrery.service.internal.store.WorldLog;
import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.CommandFormat;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.data.TableChunks;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.Simulation;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Journal} of a stored world. It appends entries to the world's {@link WorldLog}, and
 * decides when to take checksums and snapshots. Its state is confined to the world's turn.
 *
 * <p>It keeps an estimate of how long a replay from the last snapshot would take, and takes a new
 * snapshot when that reaches five seconds, which bounds recovery time. It also takes one when the
 * last is older than the number of retained ticks, so that old history can be pruned. Checksums let
 * a replay detect that it has diverged.
 */
final class StoredJournal implements Journal {
  private static final long MAX_REPLAY_NANOS = TimeUnit.SECONDS.toNanos(5);

  // The estimated cost of fetching and parsing an entry in a replay, on top of applying it.
  private static final long NANOS_PER_ENTRY = 50_000;
  private static final long NANOS_PER_BYTE = 40;

  /**
   * The minimum time between snapshots that are taken for retention. Without it, a world that steps
   * through its retained ticks very quickly would be saved constantly.
   */
  private static final long MIN_ROLLOVER_NANOS = TimeUnit.SECONDS.toNanos(10);

  private static final long MIN_CHECK_NANOS = TimeUnit.SECONDS.toNanos(1);

  /**
   * The interval between periodic checksums is at least this many times the duration of the last
   * one.
   */
  private static final int CHECK_SHARE = 200;

  /**
   * A world with at most this many entities gets a checksum whenever it stops, so that a replay
   * verifies all of its ticks.
   */
  private static final int ALWAYS_CHECKED_ENTITIES = 10_000;

  private final WorldLog log;
  private final World world;
  private final Supplier<SavedWorld> save;
  private final BooleanSupplier canCopy;
  private final Checkpointer checkpointer;
  private final long keptTicks;

  /** The table rows recorded by the current tick or write. */
  private final TableChunks rows = new TableChunks();

  // Since the last snapshot:
  private long replayNanos;
  private long journalBytes;
  private long savedTick;
  private long savedNanos = System.nanoTime();

  /**
   * Whether the world has failed and there was no memory to snapshot it. Writes are rejected until
   * the snapshot has been taken.
   */
  private boolean snapshotOwed;

  private long checkedTick;
  private long checkDueNanos = System.nanoTime() + MIN_CHECK_NANOS;

  StoredJournal(
      WorldLog log,
      Simulation simulation,
      Supplier<SavedWorld> save,
      BooleanSupplier canCopy,
      Checkpointer checkpointer,
      long keptTicks) {
    this.log = log;
    this.world = simulation.world();
    simulation.tables().goOn(rows::add);
    this.save = save;
    this.canCopy = canCopy;
    this.checkpointer = checkpointer;
    this.keptTicks = keptTicks;
    this.savedTick = world.getTick();
    this.checkedTick = world.getTick();
  }

  @Override
  public String entryFor(Command command, @Nullable String caller) {
    return CommandFormat.write(command, caller);
  }

  @Override
  public void checkWritable() {
    log.checkWritable();
    if (snapshotOwed) {
      together(true, () -> {});
    }
    if (snapshotOwed) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          "There is not enough memory to save this world as its failure has left it. Delete it or another, or raise the heap.");
    }
  }

  @Override
  public boolean isFull() {
    return log.isFull();
  }

  @Override
  public void wrote(String entry, Outcome outcome, long nanos, @Nullable Claim claim) {
    String proof = Replay.proof(world, outcome);
    Receipt receipt = Receipt.of(claim, outcome);
    log.addRows(rows.drain(), () -> log.append(entry, proof, receipt));
    replayNanos += nanos;
    countEntry(entry);
  }

  private void countEntry(String entry) {
    replayNanos += NANOS_PER_ENTRY + NANOS_PER_BYTE * entry.length();
    journalBytes += entry.length();
  }

  @Override
  public void ticked(long nanos) {
    Map<String, Object> inputs = world.access().lastInputs();
    if (world.getTick() > log.head().tick() && !inputs.isEmpty()) {
      // Append the inputs first, so that the store never has a tick without its inputs.
      String entry = JournalNotes.inputs(inputs);
      log.append(entry, "", null);
      countEntry(entry);
    }
    log.addRows(rows.drain(), () -> log.advance(world.getTick()));
    replayNanos += Math.max(1, nanos);
  }

  @Override
  public void settingsChanged(String runSettings, @Nullable Receipt receipt) {
    if (world.getTick() > checkedTick && world.getEntityCount() <= ALWAYS_CHECKED_ENTITIES) {
      check();
    }
    log.setRunSettings(runSettings, receipt);
  }

  @Override
  public void beganStep(String runSettings) {
    log.noteRunSettings(runSettings);
  }

  @Override
  public void together(boolean failed, Runnable record) {
    log.hold();
    boolean saving = false;
    try {
      record.run();
      saving = failed && saveAndRelease();
    } finally {
      if (!saving) {
        log.release(1);
      }
    }
  }

  private boolean saveAndRelease() {
    try {
      checkpointer.save(capture(), 1);
      return true;
    } catch (OutOfMemoryError e) {
      snapshotOwed = true;
    } catch (WorldException | IllegalStateException canNeverBeSaved) {
      // Without a snapshot, a replay runs into the failure again and reports it.
      snapshotOwed = false;
    }
    return false;
  }

  @Override
  public void replayed(boolean upgraded) {
    if (upgraded) {
      log.annotate(JournalNotes.modules(world.access().upgrades().versions()), "");
    }
    replayNanos += MAX_REPLAY_NANOS;
    if (canCopy.getAsBoolean()) {
      saveSoon();
    }
  }

  private void saveSoon() {
    checkpointer.save(capture(), 0);
  }

  @Override
  public void keepHouse() {
    long now = System.nanoTime();
    boolean due =
        replayNanos >= MAX_REPLAY_NANOS
            || (world.getTick() - savedTick >= keptTicks && now - savedNanos >= MIN_ROLLOVER_NANOS);
    if (now - checkDueNanos >= 0 && !log.isStalled()) {
      check();
    }
    if (due && !log.isStalled() && checkpointer.hasRoom() && canCopy.getAsBoolean()) {
      saveSoon();
    }
  }

  private void check() {
    long start = System.nanoTime();
    log.annotate(JournalNotes.CHECK, world.checksum());
    long spent = System.nanoTime() - start;
    checkedTick = world.getTick();
    checkDueNanos = start + Math.max(MIN_CHECK_NANOS, spent * CHECK_SHARE);
    replayNanos += spent + NANOS_PER_ENTRY;
  }

  @Override
  public Commit saveAll(Function<JournalHead, @Nullable String> summary) {
    if (log.isStalled() || log.isClosed()) {
      return log.flush();
    }
    if (replayNanos > 0 || !checkpointer.isIdle()) {
      // Flush first, so that the ticks are stored even if the snapshot fails.
      log.flush();
      log.add(writeNow(log.head().seq()));
    }
    String text = summary.apply(log.head());
    if (text != null) {
      log.summarise(text);
    }
    return log.flush();
  }

  @Override
  public void restart(Runnable record) {
    // Write the snapshot before touching the log, so that a failure leaves the store as it was.
    Checkpoint first = writeNow(log.head().seq() + 1);
    together(
        false,
        () -> {
          // This extra entry gives the new snapshot a higher sequence number than all older ones.
          log.annotate(JournalNotes.CHECK, world.checksum());
          log.restart(first);
          record.run();
        });
  }

  /** Writes a snapshot on the calling thread. If that throws, the snapshot remains due. */
  private Checkpoint writeNow(long seq) {
    Checkpoint written =
        checkpointer.write(new Checkpointer.Capture(save.get(), seq, journalBytes));
    noteSaved();
    return written;
  }

  @Override
  public Commit flush() {
    return log.flush();
  }

  @Override
  public Commit commit() {
    return log.commit();
  }

  private Checkpointer.Capture capture() {
    Checkpointer.Capture capture =
        new Checkpointer.Capture(save.get(), log.head().seq(), journalBytes);
    noteSaved();
    return capture;
  }

  private void noteSaved() {
    snapshotOwed = false;
    replayNanos = 0;
    journalBytes = 0;
    savedTick = world.getTick();
    savedNanos = System.nanoTime();
  }
}
