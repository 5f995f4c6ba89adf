package dev.orrery.spec.internal.data;

import dev.orrery.ecs.WorldException;
import java.util.List;
import java.util.stream.Collectors;

/** Thrown when a CSV import is rejected. It lists the invalid cells by line and column. */
public final class BadCells extends RuntimeException {
  /** The most cells that are listed. */
  static final int MAX_LISTED = 100;

  private static final long serialVersionUID = 1;

  private final WorldException.Kind kind;
  private final transient List<Cell> cells;

  /**
   * An invalid cell.
   *
   * @param line the line in the file, counted from 1
   * @param column the column's name; empty if the whole row is invalid
   */
  public record Cell(int line, String column, String detail) {}

  BadCells(WorldException.Kind kind, List<Cell> cells) {
    super(summary(cells), null, false, false);
    this.kind = kind;
    this.cells = List.copyOf(cells.subList(0, Math.min(cells.size(), MAX_LISTED)));
  }

  /** Returns all listed errors as one text, for a caller that can report only a message. */
  public String describeAll() {
    return cells.stream().map(BadCells::describe).collect(Collectors.joining("\n"));
  }

  static String describe(Cell cell) {
    return "In line %d%s: %s"
        .formatted(
            cell.line,
            cell.column.isEmpty() ? "" : ", column " + Node.describe(cell.column),
            cell.detail);
  }

  private static String summary(List<Cell> cells) {

    String more =
        cells.size() >= MAX_LISTED
            ? " The first " + MAX_LISTED + " mistakes are listed."
            : cells.size() > 1 ? " All " + cells.size() + " mistakes are listed." : "";
    return "Nothing was imported. " + describe(cells.get(0)) + more;
  }

  /** Why the table was refused. */
  public WorldException.Kind kind() {
    return kind;
  }

  /** The first invalid cells, in file order. */
  public List<Cell> cells() {
    return cells;
  }
}
