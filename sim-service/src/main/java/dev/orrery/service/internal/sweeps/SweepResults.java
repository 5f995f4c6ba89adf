package dev.orrery.service.internal.sweeps;

import dev.orrery.service.internal.http.Problem;
import dev.orrery.spec.internal.data.RowTable;
import dev.orrery.spec.internal.study.SweepPlan;
import dev.orrery.spec.internal.study.SweepRun;
import java.util.List;
import java.util.stream.Stream;

/**
 * The samples of a sweep's finished runs, as a table. Rows are fetched from the database a page at
 * a time while the response is written.
 */
final class SweepResults {
  private static final long CELLS_PER_PAGE = 200_000;

  private final SweepTable table;
  private final Sweep sweep;
  private final SweepPlan plan;
  private final int runsPerPage;
  private final List<SweepTable.Stored> firstPage;

  SweepResults(SweepTable table, Sweep sweep) {
    this.table = table;
    this.sweep = sweep;
    this.plan = table.plan(sweep);
    this.runsPerPage =
        (int) Math.max(1, CELLS_PER_PAGE / (plan.rowsPerRun() * plan.columns().size()));
    this.firstPage = table.runs(sweep, -1, runsPerPage);
  }

  /** Estimates the memory that is held while the response is written. */
  long pageBytes() {
    // This covers the first page and the parsed rows of the current one, which are larger than
    // their text.
    return 10 * firstPage.stream().mapToLong(run -> run.samples().length()).sum();
  }

  /** The rows, with these columns of {@link SweepRun#ENDING} after the usual ones. */
  RowTable with(List<String> ending) {
    return new RowTable(
        Stream.concat(plan.columns().stream(), ending.stream()).toList(),
        () ->
            Stream.iterate(firstPage, page -> !page.isEmpty(), this::after)
                .flatMap(List::stream)
                .flatMap(run -> SweepRun.rows(plan, run.number(), run.samples(), ending).stream())
                .iterator(),
        0);
  }

  private List<SweepTable.Stored> after(List<SweepTable.Stored> page) {
    int last = page.get(page.size() - 1).number();
    List<SweepTable.Stored> next = table.runs(sweep, last, runsPerPage);
    if (next.isEmpty() && sweep.done() == sweep.total() && last < sweep.total() - 1) {
      throw new Problem(
          Problem.Kind.NOT_FOUND, "The sweep was deleted while its results were sent.");
    }
    return next;
  }
}
