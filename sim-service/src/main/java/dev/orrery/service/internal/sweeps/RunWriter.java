package dev.orrery.service.internal.sweeps;

import dev.orrery.service.internal.store.StoreException;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.TableChunk;
import dev.orrery.spec.internal.data.TableChunks;
import dev.orrery.spec.internal.study.SweepRun;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Stores what runs give on a thread of its own, many runs in one commit. Workers wait while it is
 * far behind.
 */
final class RunWriter {
  private static final int MAX_WAITING_BYTES = 16 << 20;
  private static final int PIECE_BYTES = 1 << 20;
  private static final long GATHER_MILLIS = 50;
  private static final long RETRY_MILLIS = 1000;

  /**
   * Some rows of a run's tables.
   *
   * @param samples as JSON, in the last piece of a run; otherwise null
   */
  record Piece(
      RunQueue.Job job,
      int run,
      List<TableChunk> rows,
      long firstSerial,
      @Nullable String samples,
      boolean failed) {
    private int bytes() {
      return (int)
          Math.min(
              MAX_WAITING_BYTES,
              200
                  + rows.stream().mapToLong(TableChunk::bytes).sum()
                  + (samples == null ? 0 : samples.length()));
    }
  }

  private final SweepTable table;
  private final BlockingQueue<Piece> waiting = new LinkedBlockingQueue<>();
  private final Semaphore room = new Semaphore(MAX_WAITING_BYTES, true);

  RunWriter(SweepTable table) {
    this.table = table;
  }

  /**
   * What one run gives. A run that is done again gives the same pieces, so none is stored twice.
   */
  final class Output {
    private final RunQueue.Task task;
    private final TableChunks rows = new TableChunks();
    private long serial;

    Output(RunQueue.Task task) {
      this.task = task;
    }

    void add(TableChunk chunk) {
      rows.add(chunk);
      if (rows.bytes() >= PIECE_BYTES) {
        send(null, false);
      }
    }

    void finish(SweepRun run) {
      send(ExactJson.write(run.samples()), run.failed());
    }

    private void send(@Nullable String samples, boolean failed) {
      Piece piece = new Piece(task.job(), task.run(), rows.drain(), serial, samples, failed);
      serial += piece.rows.size();
      try {
        room.acquire(piece.bytes());
      } catch (InterruptedException stopped) {
        Thread.currentThread().interrupt();
        throw new CancellationException();
      }
      waiting.add(piece);
    }
  }

  /** Writes until it is interrupted, and does something after each commit. */
  void work(Runnable afterCommit) {
    try {
      while (true) {
        List<Piece> pieces = new ArrayList<>(List.of(waiting.take()));
        Thread.sleep(GATHER_MILLIS);
        waiting.drainTo(pieces);
        store(pieces);
        room.release(pieces.stream().mapToInt(Piece::bytes).sum());
        afterCommit.run();
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  private void store(List<Piece> pieces) throws InterruptedException {
    while (pieces.stream().anyMatch(piece -> !piece.job.over)) {
      try {
        table.store(pieces.stream().filter(piece -> !piece.job.over).toList());
        return;
      } catch (StoreException | OutOfMemoryError tryAgain) {
        Thread.sleep(RETRY_MILLIS);
      }
    }
  }
}
