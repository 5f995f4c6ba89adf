package dev.orrery.ecs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds out afterwards what a callback wrote to raw arrays, by comparing them with copies. For each
 * row that differs it puts the old values back for a moment and announces the write, so that
 * watchers and the undo log see it like any other.
 */
final class Loan {
  static final int ROWS = 1024;

  private record Lent(Column column, Type leaf, Object array, Object copy, Object spare) {}

  private final int offset;
  private final int end;
  private final List<Lent> lent = new ArrayList<>(4);

  Loan(int offset, int end) {
    this.offset = offset;
    this.end = end;
  }

  void add(Column column, Type leaf, Object array) {
    if (lent.stream().noneMatch(known -> Leaves.identical(known.array, array))) {
      Object copy = leaf.width.newArray(end - offset);
      System.arraycopy(array, offset, copy, 0, end - offset);
      lent.add(new Lent(column, leaf, array, copy, leaf.width.newArray(1)));
    }
  }

  void settleAll() {
    for (Lent one : lent) {
      for (int row = nextChange(one, offset); row < end; row = nextChange(one, row + 1)) {
        settle(row);
      }
    }
  }

  private int nextChange(Lent one, int from) {
    if (one.array instanceof double[] array) {
      int skip =
          Arrays.mismatch(array, from, end, (double[]) one.copy, from - offset, end - offset);
      return skip < 0 ? end : from + skip;
    }
    int row = from;
    while (row < end && !differs(one, row)) {
      row++;
    }
    return row;
  }

  /** Announces what was written to one row so far. */
  void settle(int row) {
    if (row < offset || row >= end) {
      return;
    }
    for (Lent one : lent) {
      one.leaf.width.copy(one.array, row, one.spare, 0);
      one.leaf.width.copy(one.copy, row - offset, one.array, row);
    }
    for (Lent one : lent) {
      if (!Leaves.sameCell(one.leaf, one.array, row, one.spare, 0)) {
        one.column.announce(row);
      }
    }
    for (Lent one : lent) {
      one.leaf.width.copy(one.spare, 0, one.array, row);
      one.leaf.width.copy(one.spare, 0, one.copy, row - offset);
    }
  }

  private boolean differs(Lent one, int row) {
    return !Leaves.sameCell(one.leaf, one.array, row, one.copy, row - offset);
  }
}
