package dev.orrery.ecs.internal.running;

import dev.orrery.ecs.internal.changes.BlockCopy;
import dev.orrery.ecs.internal.storage.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A split whose parts are runs of rows, in the order of iteration. */
final class QuerySplit extends Split {
  /** The work on some rows of one table. */
  interface Visitor {
    void visit(int thread, Selection.Run rows);
  }

  private final Visitor visitor;
  private final List<Selection.Run> parts = new ArrayList<>();

  QuerySplit(List<Selection.Run> runs, Set<String> written, Visitor visitor) {
    super(written, runs.stream().mapToInt(run -> run.to() - run.from()).sum());
    this.visitor = visitor;
    for (Selection.Run run : runs) {
      for (int from = run.from(); from < run.to(); from += length) {
        parts.add(new Selection.Run(run.table(), from, Math.min(run.to(), from + length)));
      }
    }
  }

  @Override
  int parts() {
    return parts.size();
  }

  @Override
  void runPart(int thread, int part) {
    visitor.visit(thread, parts.get(part));
  }

  @Override
  List<BlockCopy> copyRows(int part) {
    Selection.Run rows = parts.get(part);
    List<BlockCopy> copies = new ArrayList<>(written.size());
    for (Column column : rows.table().columns) {
      if (written.contains(column.definition.folded)) {
        copies.add(new BlockCopy(column, rows.from(), rows.to()));
      }
    }
    return copies;
  }
}
