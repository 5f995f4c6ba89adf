package dev.orrery.ecs;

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
  private final int[] firstParts;
  private int used;

  private QuerySplit(Engine engine, Set<String> written, int rows, int most, Visitor visitor) {
    super(engine, written, rows);
    this.visitor = visitor;
    this.tables = new Table[most];
    this.firstParts = new int[most];
  }

  /** Visits all rows of these tables, and may write these components of them in place. */
  static void run(Engine engine, List<Table> tables, Set<String> written, Visitor visitor) {
    int rows = 0;
    for (Table table : tables) {
      rows += table.size;
    }
    QuerySplit split = new QuerySplit(engine, written, rows, tables.size(), visitor);
    int parts = 0;
    for (Table table : tables) {
      if (table.size > 0) {
        split.tables[split.used] = table;
        split.firstParts[split.used++] = parts;
        parts += split.partsOf(table.size);
      }
    }
    split.run(parts);
  }

  @Override
  void runPart(int thread, int part) {
    int index = indexOf(part);
    int from = (part - firstParts[index]) * length;
    visitor.visit(thread, tables[index], from, Math.min(tables[index].size, from + length));
  }

  @Override
  List<Column> writtenColumns() {
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < used; i++) {
      columns.addAll(tables[i].columnsAmong(written));
    }
    return columns;
  }

  @Override
  List<Backup> backUp(int part) {
    int index = indexOf(part);
    int from = (part - firstParts[index]) * length;
    List<Backup> backups = new ArrayList<>(written.size());
    for (Column column : tables[index].columnsAmong(written)) {
      backups.add(new Backup(column, from, Math.min(tables[index].size, from + length)));
    }
    return backups;
  }

  private int indexOf(int part) {
    int found = Arrays.binarySearch(firstParts, 0, used, part);
    return found >= 0 ? found : -found - 2;
  }
}
