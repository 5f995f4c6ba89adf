package dev.orrery.ecs.internal.running;

import dev.orrery.ecs.internal.changes.BlockCopy;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.Matches;
import dev.orrery.ecs.internal.storage.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** A split whose parts are runs of rows, in the order of iteration. */
final class QuerySplit extends Split {
  /** The work on some rows of one table. */
  interface Visitor {
    void visit(int thread, Table table, int from, int to);
  }

  private final Visitor visitor;
  private final Table[] tables;

  /** The first part of each table, and then the number of parts. */
  private final int[] firstParts;

  QuerySplit(Matches matches, Set<String> written, Visitor visitor) {
    super(written, matches.count());
    this.visitor = visitor;
    this.tables = matches.tables().stream().filter(table -> table.size > 0).toArray(Table[]::new);
    this.firstParts = new int[tables.length + 1];
    for (int i = 0; i < tables.length; i++) {
      firstParts[i + 1] = firstParts[i] + partsOf(tables[i].size);
    }
  }

  @Override
  int parts() {
    return firstParts[tables.length];
  }

  @Override
  void runPart(int thread, int part) {
    int index = indexOf(part);
    int from = (part - firstParts[index]) * length;
    visitor.visit(thread, tables[index], from, Math.min(tables[index].size, from + length));
  }

  @Override
  List<BlockCopy> copyRows(int part) {
    int index = indexOf(part);
    int from = (part - firstParts[index]) * length;
    List<BlockCopy> copies = new ArrayList<>(written.size());
    for (Column column : tables[index].columns) {
      if (written.contains(column.definition.folded)) {
        copies.add(new BlockCopy(column, from, Math.min(tables[index].size, from + length)));
      }
    }
    return copies;
  }

  private int indexOf(int part) {
    int found = Arrays.binarySearch(firstParts, part);
    return found >= 0 ? found : -found - 2;
  }
}
