package dev.orrery.cli.internal;

import java.io.PrintStream;
import java.util.concurrent.TimeUnit;

/**
 * Prints the progress of a sweep: as a bar that is redrawn on a terminal, and otherwise as a line
 * every ten seconds. It is thread-safe.
 */
final class Progress {
  private static final int BAR = 30;

  private final PrintStream out;

  @SuppressWarnings(
      "SystemConsoleNull") // JDK 22 to 24 always return a console, so there the bar is also drawn
  // in logs.
  private final boolean terminal = System.console() != null;

  private final int total;
  private final int before;
  private final long startNanos = System.nanoTime();
  private long shownNanos = startNanos;
  private int done;

  /** Starts at {@code before}, the number of runs that an earlier invocation has finished. */
  Progress(PrintStream out, int total, int before) {
    this.out = out;
    this.total = total;
    this.before = before;
    this.done = before;
  }

  synchronized void advance() {
    done++;
    long now = System.nanoTime();
    if (done == total
        || now - shownNanos >= TimeUnit.MILLISECONDS.toNanos(terminal ? 200 : 10_000)) {
      shownNanos = now;
      long left = Math.round((now - startNanos) / 1e9 * (total - done) / (done - before));
      int filled = (int) ((long) BAR * done / total);
      out.printf(
          "%s[%s%s] %d of %d runs, %d:%02d left  %s",
          terminal ? "\r" : "",
          "#".repeat(filled),
          " ".repeat(BAR - filled),
          done,
          total,
          left / 60,
          left % 60,
          terminal && done < total ? "" : System.lineSeparator());
    }
  }
}
