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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the results of sweep runs to the database on a dedicated thread, batching many runs into
 * one transaction. At most 16 MB may be queued, after which workers block, as backpressure. A
 * transaction that fails is retried every second.
 */
final class RunWriter {
  private static final Logger log = LoggerFactory.getLogger(RunWriter.class);
  private static final int MAX_WAITING_BYTES = 16 << 20;
  private static final int PIECE_BYTES = 1 << 20;
  private static final long GATHER_MILLIS = 50;
  private static final long RETRY_MILLIS = 1000;

  /**
   * A part of one run's output, with some of its table rows.
   *
   * @param samples the run's samples as JSON if this is its last piece, and otherwise null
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
   * Collects the output of one run, and queues it in pieces. A run that is repeated produces the
   * same pieces and serial numbers, so nothing is stored twice.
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

  /**
   * Runs the writer loop until the thread is interrupted, and calls {@code afterCommit} after each
   * transaction.
   */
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
        // The cause is usually temporary.
      } catch (RuntimeException unexpected) {
        // If it escaped, no sweep could store another run until a restart.
        log.error("Cannot store the runs of a sweep, and will try again", unexpected);
      }
      Thread.sleep(RETRY_MILLIS);
    }
  }
}
