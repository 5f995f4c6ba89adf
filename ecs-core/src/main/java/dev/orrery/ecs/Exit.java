package dev.orrery.ecs;

import org.jspecify.annotations.Nullable;

/** A way out of a table: into another, or out of the world. It holds until a type changes. */
final class Exit {
  final Table from;

  /** Null for the way of those that are despawned. */
  final @Nullable Table to;

  private @Nullable Mover mover;
  private int rows;

  Exit(Table from, @Nullable Table to) {
    this.from = from;
    this.to = to;
  }

  /**
   * Copies a row to the first free row of the other table, as far as that has its components, and
   * then the last row over it.
   */
  void pass(int row) {
    if (mover == null) {
      passLeafByLeaf(row);
    } else if (to == null) {
      mover.move(from.leaves, row, from.size - 1, null, 0);
    } else {
      mover.move(from.leaves, row, from.size - 1, to.leaves, to.size);
    }
  }

  private void passLeafByLeaf(int row) {
    if (to != null) {
      to.ids[to.size] = from.ids[row];
      for (Column column : from.columns) {
        Column twin = to.column(column.definition);
        if (twin != null) {
          Leaves.copy(column.type, column.arrays, row, twin.arrays, to.size);
        }
      }
    }
    from.copyRow(from.size - 1, row);
    if (++rows == Mover.ROWS_BEFORE_GENERATING) {
      mover = Mover.between(from, to);
    }
  }
}
