package dev.orrery.ecs.internal.storage;

import dev.orrery.ecs.internal.values.Leaves;
import org.jspecify.annotations.Nullable;

/**
 * A cached move from one table to another, taken when components are added or removed. A despawn
 * has no target table. An edge holds until the type of one of its components changes.
 *
 * <p>A move copies a row to the first free row of the target, as far as that has its components,
 * and then fills the gap with the source's last row. The caller changes the sizes afterwards.
 */
public final class TableEdge {
  /** After this many single rows, generating code for them is likely to pay. */
  private static final int ROWS_BEFORE_GENERATING = 1024;

  public final Table from;
  public final @Nullable Table to;

  /** For each array of the source, its index among those of the target; -1 if it has none. */
  private final int[] targets;

  /** The most rows to prepare for in the next run, so that short runs cost little time and room. */
  int runLimit = 2;

  private @Nullable RowMover mover;

  private int singleRows;

  public TableEdge(Table from, @Nullable Table to) {
    this.from = from;
    this.to = to;
    this.targets = new int[from.leaves.length];
    targets[0] = to == null ? -1 : 0;
    for (Column column : from.columns) {
      Column twin = to == null ? null : to.column(column.definition);
      for (int leaf = 0; leaf < column.arrays.length; leaf++) {
        targets[column.offset + leaf] = twin == null ? -1 : twin.offset + leaf;
      }
    }
  }

  /** Moves one row, with its id. */
  void moveRow(int row) {
    if (mover == null) {
      moveCellByCell(row);
    } else if (to == null) {
      mover.move(from.leaves, row, from.size - 1, null, 0);
    } else {
      mover.move(from.leaves, row, from.size - 1, to.leaves, to.size);
    }
  }

  private void moveCellByCell(int row) {
    for (int i = 0; i < targets.length; i++) {
      if (to != null && targets[i] >= 0) {
        Leaves.copyCell(from.leaves[i], row, to.leaves[targets[i]], to.size);
      }
      Leaves.copyCell(from.leaves[i], from.size - 1, from.leaves[i], row);
    }
    if (++singleRows == ROWS_BEFORE_GENERATING) {
      mover = RowMover.of(from.leaves, targets);
    }
  }

  /**
   * Moves the values of many rows, one array at a time, and leaves their ids to the caller. What
   * each gap held goes to the target, if there is one.
   */
  void moveRows(RowMoves moves) {
    int free = to == null ? 0 : to.size;
    for (int i = 1; i < targets.length; i++) {
      Object target = to == null || targets[i] < 0 ? null : to.leaves[targets[i]];
      Object source = from.leaves[i];
      if (source instanceof double[] cells) {
        move(cells, moves, (double[]) target, free);
      } else if (source instanceof long[] cells) {
        move(cells, moves, (long[]) target, free);
      } else if (source instanceof int[] cells) {
        move(cells, moves, (int[]) target, free);
      } else if (source instanceof float[] cells) {
        move(cells, moves, (float[]) target, free);
      } else if (source instanceof boolean[] cells) {
        move(cells, moves, (boolean[]) target, free);
      } else {
        move((Object[]) source, moves, (Object[]) target, free);
      }
    }
  }

  // Java has no generics over primitives, so the one loop stands here for each kind of array.

  private static void move(double[] cells, RowMoves moves, double @Nullable [] to, int free) {
    for (int i = 0; i < moves.count; i++) {
      if (to != null) {
        to[free + i] = cells[moves.gaps[i]];
      }
      cells[moves.gaps[i]] = cells[moves.fillers[i]];
    }
  }

  private static void move(long[] cells, RowMoves moves, long @Nullable [] to, int free) {
    for (int i = 0; i < moves.count; i++) {
      if (to != null) {
        to[free + i] = cells[moves.gaps[i]];
      }
      cells[moves.gaps[i]] = cells[moves.fillers[i]];
    }
  }

  private static void move(int[] cells, RowMoves moves, int @Nullable [] to, int free) {
    for (int i = 0; i < moves.count; i++) {
      if (to != null) {
        to[free + i] = cells[moves.gaps[i]];
      }
      cells[moves.gaps[i]] = cells[moves.fillers[i]];
    }
  }

  private static void move(float[] cells, RowMoves moves, float @Nullable [] to, int free) {
    for (int i = 0; i < moves.count; i++) {
      if (to != null) {
        to[free + i] = cells[moves.gaps[i]];
      }
      cells[moves.gaps[i]] = cells[moves.fillers[i]];
    }
  }

  private static void move(boolean[] cells, RowMoves moves, boolean @Nullable [] to, int free) {
    for (int i = 0; i < moves.count; i++) {
      if (to != null) {
        to[free + i] = cells[moves.gaps[i]];
      }
      cells[moves.gaps[i]] = cells[moves.fillers[i]];
    }
  }

  private static void move(Object[] cells, RowMoves moves, Object @Nullable [] to, int free) {
    for (int i = 0; i < moves.count; i++) {
      if (to != null) {
        to[free + i] = cells[moves.gaps[i]];
      }
      cells[moves.gaps[i]] = cells[moves.fillers[i]];
    }
  }
}
