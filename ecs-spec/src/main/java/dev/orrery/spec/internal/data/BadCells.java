package dev.orrery.spec.internal.data;

import dev.orrery.ecs.WorldException;
import java.util.List;
import java.util.stream.Collectors;

/** The refusal of a table, with the places in it that are wrong. */
public final class BadCells extends RuntimeException {
  /** How many are listed at most. */
  static final int MAX_LISTED = 100;

  private static final long serialVersionUID = 1;

  private final WorldException.Kind kind;
  private final transient List<Cell> cells;

  /**
   * A wrong cell.
   *
   * @param line that of the file, from 1
   * @param column its name in the header; empty if the whole row is wrong
   */
  public record Cell(int line, String column, String detail) {}

  BadCells(WorldException.Kind kind, List<Cell> cells) {
    super(summary(cells), null, false, false);
    this.kind = kind;
    this.cells = List.copyOf(cells.subList(0, Math.min(cells.size(), MAX_LISTED)));
  }

  /** The listed mistakes as one text, for a reader who gets no list. */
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

  /** The first wrong cells, in the order of the file. */
  public List<Cell> cells() {
    return cells;
  }
}
