package dev.orrery.ecs.internal.changes;

import dev.orrery.ecs.internal.collections.IdMap;
import dev.orrery.ecs.internal.collections.LongList;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.values.Values;
import java.util.Collection;
import java.util.function.LongConsumer;

/**
 * For each entity, those that have referred to it. A reference that is overwritten stays listed, so
 * whoever asks must check each holder, and must build a new index once this one {@link #isStale}.
 */
final class Referrers {
  private static final int SPARE_ENTRIES = 1024;

  /** From a target to its latest entry, counted from 1. */
  private final IdMap latest = new IdMap();

  /** For each entry its holder, and then the target's entry before it, or 0. */
  private final LongList entries = new LongList();

  private long allowance;

  /** Indexes all rows of these subscriptions. */
  Referrers(Collection<Subscription> subscriptions) {
    long rows = 0;
    for (Subscription subscription : subscriptions) {
      for (Column column : subscription.columns) {
        for (int row = 0; column.type.holdsEntities() && row < column.table.size; row++, rows++) {
          add(column, row);
        }
      }
    }
    allowance = 2 * (Math.max(rows, entries.size()) + SPARE_ENTRIES);
  }

  void add(Column column, int row) {
    long holder = column.table.ids[row];
    Values.forEachReference(column.type, column.arrays, row, target -> add(holder, target));
  }

  private void add(long holder, long target) {
    long before = latest.put(target, entries.size() / 2 + 1L);
    entries.add(holder);
    entries.add(before);
  }

  /** Whether so much was added that a new index would cost no more than that did. */
  boolean isStale() {
    return entries.size() > allowance;
  }

  /** Calls back for all that may refer to an entity that has died, and forgets them. */
  void remove(long target, LongConsumer holders) {
    for (int entry = (int) latest.remove(target); entry != 0; ) {
      holders.accept(entries.get(2 * entry - 2));
      entry = (int) entries.get(2 * entry - 1);
    }
  }
}
