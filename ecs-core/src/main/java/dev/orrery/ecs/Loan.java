package dev.orrery.ecs;

import java.util.ArrayList;
import java.util.List;

/**
 * Finds out afterwards what a callback wrote to raw arrays, by comparing them with copies. For each
 * row that differs it puts the old values back for a moment and announces the write, so that
 * watchers and the undo log see it like any other.
 *
 * <p>A table has one loan for all its nested chunks, since a watcher copies a whole row at once.
 */
final class Loan {
  private record Lent(
      Chunk borrower, Column column, Type leaf, Object array, Object copy, Object spare) {
    boolean covers(int row) {
      return row >= borrower.getOffset() && row < borrower.getEnd();
    }

    int inCopy(int row) {
      return row - borrower.getOffset();
    }
  }

  /** Oldest first. */
  private final List<Lent> lent = new ArrayList<>(4);

  void add(Chunk borrower, Column column, Type leaf, Object array) {
    for (Lent known : lent) {
      if (known.borrower == borrower && Leaves.identical(known.array, array)) {
        return;
      }
    }
    Object copy = leaf.width.newArray(borrower.getLength());
    System.arraycopy(array, borrower.getOffset(), copy, 0, borrower.getLength());
    lent.add(new Lent(borrower, column, leaf, array, copy, leaf.width.newArray(1)));
  }

  /** Announces what a chunk wrote, and tells whether nothing is lent any more. */
  boolean takeBack(Chunk borrower) {
    settleAll(borrower);
    lent.removeIf(one -> one.borrower == borrower);
    return lent.isEmpty();
  }

  /** Announces what a chunk has written so far. */
  void settleAll(Chunk borrower) {
    for (Lent one : lent) {
      if (one.borrower == borrower) {
        int end = borrower.getEnd();
        for (int row = nextChange(one, borrower.getOffset());
            row < end;
            row = nextChange(one, row + 1)) {
          settle(row);
        }
      }
    }
  }

  private static int nextChange(Lent one, int from) {
    int left = one.borrower.getEnd() - from;
    return from + Leaves.sameRun(one.leaf, one.array, from, one.copy, one.inCopy(from), left);
  }

  /** Announces what was written to one row so far. */
  void settle(int row) {
    for (Lent one : lent) {
      Leaves.copyCell(one.array, row, one.spare, 0);
    }
    // Where an array was lent twice, the oldest copy holds the value that was last announced.
    for (int i = lent.size() - 1; i >= 0; i--) {
      Lent one = lent.get(i);
      if (one.covers(row)) {
        Leaves.copyCell(one.copy, one.inCopy(row), one.array, row);
      }
    }
    for (Lent one : lent) {
      if (!Leaves.sameCell(one.leaf, one.array, row, one.spare, 0)) {
        one.column.announce(row);
      }
    }
    for (Lent one : lent) {
      if (one.covers(row)) {
        Leaves.copyCell(one.spare, 0, one.array, row);
        Leaves.copyCell(one.spare, 0, one.copy, one.inCopy(row));
      }
    }
  }
}
