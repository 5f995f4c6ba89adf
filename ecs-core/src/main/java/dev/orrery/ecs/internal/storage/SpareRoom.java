package dev.orrery.ecs.internal.storage;

import java.util.ArrayList;
import java.util.List;

/**
 * Gives back the room of tables that have lost most of their rows. A table that empties in one tick
 * often fills again in the next, so its room is kept for a while if the world is large beside it.
 */
final class SpareRoom {
  private static final int FLUSHES_KEPT = 64;
  private static final int ROWS_KEPT_PER_ENTITY = 2;

  private final List<Table> sparse = new ArrayList<>();

  /** Follows the removal of rows from a table. */
  void note(Table table) {
    if (table.isSparse() && table.sparseAge == 0) {
      table.sparseAge = 1;
      sparse.add(table);
    }
  }

  /**
   * Is called at each flush.
   *
   * @param urgent whether enough rows have gone since the last time to pay for trimming at once
   */
  void trim(int entities, boolean urgent) {
    long allowance = (long) ROWS_KEPT_PER_ENTITY * entities;
    int kept = 0;
    for (int i = 0; i < sparse.size(); i++) {
      Table table = sparse.get(i);
      boolean affordable = !urgent || table.ids.length <= allowance;
      if (table.isSparse() && table.listed && affordable && table.sparseAge++ < FLUSHES_KEPT) {
        allowance -= table.ids.length;
        sparse.set(kept++, table);
      } else {
        table.trim();
        table.sparseAge = 0;
      }
    }
    if (kept < sparse.size()) {
      sparse.subList(kept, sparse.size()).clear();
    }
  }
}
