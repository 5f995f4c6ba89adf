package dev.orrery.ecs.internal.storage;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.internal.collections.Ids;
import dev.orrery.ecs.internal.collections.LongList;
import dev.orrery.ecs.internal.values.EntityList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tables that match a filter, and the entities in them. It catches up whenever it is asked. */
public final class Matches {
  public final Filter filter;
  public final Storage storage;
  private final List<Table> tables = new ArrayList<>();
  private final BitSet numbers = new BitSet();
  private int epoch;
  private int seen;
  private @Nullable List<Entity> sorted;
  private long sortedTurnover;

  /** Written last, so that a thread that finds it current may read the tables without a lock. */
  private volatile long version;

  public Matches(Storage storage, Filter filter) {
    this.storage = storage;
    this.filter = filter;
  }

  /** The matching tables. They stay the same while a query is open. */
  public List<Table> tables() {
    if (version != storage.tables.version()) {
      catchUp(storage.tables);
    }
    return tables;
  }

  private synchronized void catchUp(Tables all) {
    if (epoch != all.epoch) {
      epoch = all.epoch;
      tables.clear();
      numbers.clear();
      sorted = null;
      seen = 0;
    }
    for (; seen < all.all.size(); seen++) {
      Table table = all.all.get(seen);
      if (filter.matches(table)) {
        tables.add(table);
        numbers.set(table.number);
      }
    }
    version = all.version();
  }

  public int count() {
    List<Table> matching = tables();
    int count = 0;
    for (int i = 0; i < matching.size(); i++) {
      count += matching.get(i).size;
    }
    return count;
  }

  public boolean contains(long id) {
    return isMatchAt(storage.locations.get(id));
  }

  public boolean isMatchAt(long location) {
    tables();
    return location != Locations.NOWHERE && numbers.get(Locations.table(location));
  }

  /** A number that changes whenever a row comes to or goes from a matching table. */
  public long turnover() {
    List<Table> matching = tables();
    long turnover = (long) epoch << 40;
    for (int i = 0; i < matching.size(); i++) {
      turnover += matching.get(i).turnover();
    }
    return turnover;
  }

  /** All matches in id order. They are listed again only after one has come or gone. */
  public synchronized List<Entity> sorted() {
    long turnover = turnover();
    if (sorted == null || turnover != sortedTurnover) {
      sorted = new EntityList(ids());
      sortedTurnover = turnover;
    }
    return sorted;
  }

  /** The ids of all matches in order. */
  public long[] ids() {
    long[] ids = new long[count()];
    int filled = 0;
    for (Table table : tables) {
      System.arraycopy(table.ids, 0, ids, filled, table.size);
      filled += table.size;
    }
    Ids.sort(ids);
    return ids;
  }

  /**
   * The ids of the first matches above an id, in order. It walks up the world's ids, so that all
   * pages together visit each entity once. Where matches are so rare that the walk has cost as much
   * as looking at all of them would, it does that instead.
   */
  public long[] page(long afterId, int limit) {
    LongList found = new LongList();
    long id = Math.min(Math.max(afterId, 0), storage.nextId());
    for (int steps = count(); found.size() < limit; steps--) {
      id = storage.locations.nextCandidate(id + 1);
      if (id >= storage.nextId()) {
        break;
      } else if (steps == 0) {
        return scan(afterId, limit);
      } else if (contains(id)) {
        found.add(id);
      }
    }
    return found.toArray();
  }

  private long[] scan(long afterId, int limit) {
    LongList least = new LongList();
    long bound = Long.MAX_VALUE;
    for (Table table : tables) {
      for (int row = 0; row < table.size; row++) {
        long id = table.ids[row];
        if (id > afterId && id < bound) {
          least.add(id);
          if (least.size() == 2L * limit) {
            least.keepLeast(limit);
            bound = least.get(limit - 1);
          }
        }
      }
    }
    least.keepLeast(limit);
    return least.toArray();
  }
}
