package dev.orrery.ecs.internal.storage;

import org.jspecify.annotations.Nullable;

/**
 * The row that a query's loop is at. Most writes in a callback are to that very entity, and looking
 * up its id would miss the cache. The hint is checked before it is used, so it may be stale.
 */
public final class RowHint {
  public @Nullable Table table;

  /** Generated loops set this by name. */
  public int row;

  /** The table of the entity with this id, if that is in this row; otherwise null. */
  public @Nullable Table tableIfAt(long id) {
    Table at = table;
    return at != null && row < at.size && at.ids[row] == id ? at : null;
  }
}
