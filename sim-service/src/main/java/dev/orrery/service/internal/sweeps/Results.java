package dev.orrery.service.internal.sweeps;

import dev.orrery.service.internal.http.Problem;
import dev.orrery.spec.internal.data.Csv;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** The rows of a sweep's finished runs. They are fetched a page at a time, as they are sent. */
final class Results implements Iterable<List<@Nullable Object>>, Csv.Table {
  private static final long CELLS_PER_PAGE = 200_000;

  private final SweepTable table;
  private final Sweep sweep;
  private final Plan plan;
  private final int runsPerPage;
  private final List<SweepTable.Stored> firstPage;

  Results(SweepTable table, Sweep sweep) {
    this.table = table;
    this.sweep = sweep;
    this.plan = table.plan(sweep);
    long rowsPerRun = plan.sampleEvery == 0 ? 1 : plan.ticks / plan.sampleEvery + 1;
    this.runsPerPage = (int) Math.max(1, CELLS_PER_PAGE / (rowsPerRun * columns().size()));
    this.firstPage = table.runs(sweep, -1, runsPerPage);
  }

  /** About the memory that it holds while it is sent. */
  long pageBytes() {
    // The first page and the one under way, and the rows of a run, which take more than their text.
    return 4 * firstPage.stream().mapToLong(run -> run.samples().length()).sum();
  }

  List<String> columns() {
    return plan.columns();
  }

  @Override
  public Iterator<List<@Nullable Object>> iterator() {
    return new Iterator<>() {
      private Iterator<SweepTable.Stored> page = firstPage.iterator();
      private Iterator<List<@Nullable Object>> rows = Collections.emptyIterator();
      private int lastRun = -1;

      @Override
      public boolean hasNext() {
        if (!rows.hasNext() && !page.hasNext() && lastRun < sweep.total() - 1) {
          page = table.runs(sweep, lastRun, runsPerPage).iterator();
          if (!page.hasNext() && !sweep.isRunning()) {
            throw new Problem(
                Problem.Kind.NOT_FOUND, "The sweep was deleted while its results were sent.");
          }
        }
        if (!rows.hasNext() && page.hasNext()) {
          SweepTable.Stored run = page.next();
          lastRun = run.number();
          rows = rowsOf(run).iterator();
        }
        return rows.hasNext();
      }

      @Override
      public List<@Nullable Object> next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return rows.next();
      }
    };
  }

  private List<List<@Nullable Object>> rowsOf(SweepTable.Stored run) {
    List<@Nullable Object> heading = plan.heading(run.number());
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Node sample : ExactJson.read(run.samples()).elements()) {
      List<@Nullable Object> row = new ArrayList<>(heading);
      sample.elements().forEach(cell -> row.add(cell.value()));
      rows.add(row);
    }
    return rows;
  }

  @Override
  public void writeTo(Csv csv) throws IOException {
    csv.row(columns());
    for (List<@Nullable Object> row : this) {
      row.replaceAll(
          cell -> cell instanceof Map || cell instanceof List ? new Csv.AsJson(cell) : cell);
      csv.row(row);
    }
  }
}
