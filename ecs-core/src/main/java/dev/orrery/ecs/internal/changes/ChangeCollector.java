package dev.orrery.ecs.internal.changes;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.internal.collections.LongMap;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.Filter;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.storage.RowCopies;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.storage.Table;
import dev.orrery.ecs.internal.storage.Tables;
import dev.orrery.ecs.internal.values.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Works out the net change of the entities that match a filter, for one observer.
 *
 * <p>It subscribes only to the tables that match, so other entities pay nothing, even for a watched
 * component. When an entity is first touched, the collector copies its watched components, or notes
 * that it did not match. {@link #drain} compares that with the present. Each collector keeps its
 * own notes, which is why one that is added late hears of nothing earlier.
 */
public final class ChangeCollector implements ChangeReader, Tables.Listener {
  /**
   * What an observer wants to hear of.
   *
   * @param watched the folded names of the components whose values count; null for all
   * @param followsDeaths whether an entity's death is a change of the components that refer to it
   */
  public record Interest(
      Filter filter,
      @Nullable List<String> watched,
      Set<Change.Kind> kinds,
      boolean followsDeaths) {
    boolean watches(String foldedName) {
      return watched == null || watched.contains(foldedName);
    }
  }

  private final Storage storage;
  private final Changes changes;
  private final List<Interest> interests;
  private final boolean followsDeaths;
  private final boolean wantsAdds;
  private final boolean wantsChanges;
  private final boolean wantsRemoves;
  private final IdentityHashMap<Table, Subscription> subscriptions = new IdentityHashMap<>();
  private final TouchedEntities touched = new TouchedEntities();
  private final List<Subscription> copying = new ArrayList<>();
  private final LongMap deaths = new LongMap();
  private final Runnable forgetLast = this::forgetLast;
  private final LongConsumer deathListener = this::died;

  /** The keys of the touched, who may have died and lost them by the next drain. */
  private @Nullable Map<Long, String> keys;

  /** Built at the first death, and kept up at each drain. */
  private @Nullable Referrers referrers;

  public ChangeCollector(Storage storage, Changes changes, Interest interest) {
    this(storage, changes, List.of(interest));
  }

  /**
   * One for all that any of several observers wants. It then also reports an entity that has only
   * moved to another table, which may take it out of one's filter and into another's.
   */
  ChangeCollector(Storage storage, Changes changes, List<Interest> interests) {
    this.storage = storage;
    this.changes = changes;
    this.interests = interests;
    this.followsDeaths = interests.stream().anyMatch(Interest::followsDeaths);
    this.wantsAdds = wants(Change.Kind.ADD);
    this.wantsChanges = wants(Change.Kind.CHANGE);
    this.wantsRemoves = wants(Change.Kind.REMOVE);
  }

  private boolean wants(Change.Kind kind) {
    return interests.stream().anyMatch(interest -> interest.kinds.contains(kind));
  }

  public void start() {
    storage.tables.addListener(this);
    if (followsDeaths) {
      storage.deathListeners.add(deathListener);
    }
  }

  public void stop() {
    storage.tables.removeListener(this);
    storage.deathListeners.remove(deathListener);
    subscriptions.values().forEach(Subscription::close);
    subscriptions.clear();
  }

  @Override
  public void added(Table table) {
    List<Interest> matching = interests.stream().filter(one -> one.filter.matches(table)).toList();
    if (!matching.isEmpty()) {
      Column[] columns =
          Arrays.stream(table.columns)
              .filter(
                  column ->
                      matching.stream().anyMatch(one -> one.watches(column.definition.folded)))
              .toArray(Column[]::new);
      subscriptions.put(table, changes.subscribe(this, table, columns));
    }
  }

  @Override
  public void dropped(Table table) {
    Subscription subscription = subscriptions.remove(table);
    if (subscription != null) {
      subscription.close();
    }
  }

  // Taking notes

  @Override
  public void changing(Subscription subscription, int from, int to) {
    long[] ids = subscription.table.ids;
    for (int row = from; row < to; row++) {
      int first = row;
      while (row < to && !touched.contains(ids[row])) {
        row++;
      }
      if (row > first) {
        noteOldValues(subscription, first, row);
      }
    }
  }

  private void noteOldValues(Subscription subscription, int from, int to) {
    RowCopies old = copiesOf(subscription);
    int oldRow = subscription.copyOldValues(from, to);
    for (int row = from; row < to; row++) {
      long id = subscription.table.ids[row];
      note(id, old, oldRow++);
      String key = storage.keys.keyOf(id);
      if (key != null) {
        keys = keys == null ? new HashMap<>() : keys;
        keys.put(id, key);
      }
    }
  }

  @Override
  public void entered(long id) {
    if (!touched.contains(id)) {
      note(id, null, 0);
    }
  }

  private RowCopies copiesOf(Subscription subscription) {
    if (!subscription.hasCopies()) {
      copying.add(subscription);
    }
    return subscription.copies();
  }

  private void note(long id, @Nullable RowCopies old, int row) {
    touched.add(id, old, row);
    storage.undo.push(forgetLast);
  }

  private void forgetLast() {
    long id = touched.removeLast();
    if (keys != null) {
      keys.remove(id);
    }
  }

  private void died(long id) {
    deaths.put(id, 0);
    if (storage.undo.isActive()) {
      storage.undo.push(() -> deaths.remove(id));
    }
  }

  public boolean isQuiet() {
    return touched.size() == 0 && deaths.size() == 0;
  }

  // Comparing them with the present

  /** The changes since the last call. */
  public ChangeSet drain() {
    if (isQuiet() && copying.isEmpty()) {
      return ChangeSet.EMPTY;
    }
    if (deaths.size() > 0) {
      touchReferrers();
    }
    ChangeSet set = compareAll();
    copying.forEach(Subscription::startOver);
    copying.clear();
    touched.clear();
    deaths.clear();
    keys = null;
    changes.noteRead();
    return set;
  }

  private void touchReferrers() {
    Referrers index = referrers != null ? referrers : new Referrers(subscriptions.values());
    referrers = index;
    for (long dead : deaths.keys()) {
      index.remove(dead, this::touchIfMatching);
    }
  }

  private void touchIfMatching(long id) {
    long location = storage.locations.get(id);
    Subscription subscription =
        location == Locations.NOWHERE ? null : subscriptions.get(storage.tables.at(location));
    if (subscription != null) {
      changing(subscription, Locations.row(location), Locations.row(location) + 1);
    }
  }

  private ChangeSet compareAll() {
    int[] order = touched.idOrder();
    ChangeSet set = new ChangeSet(touched.size());
    Table table = null;
    Subscription now = null;
    for (int i = 0; i < touched.size(); ) {
      int index = order == null ? i : order[i];
      long location = storage.locations.get(touched.id(index));
      Table home = location == Locations.NOWHERE ? null : storage.tables.at(location);
      if (home != table) {
        table = home;
        now = subscriptions.get(home);
      }
      if (now == null) {
        addRemoval(set, index, home == null);
        i++;
      } else {
        int most = order == null ? touched.size() - i : 1;
        i += addRun(set, index, most, now, Locations.row(location));
      }
    }
    return set;
  }

  private void addRemoval(ChangeSet set, int index, boolean dead) {
    RowCopies old = touched.source(index);
    if (old != null && wantsRemoves) {
      long id = touched.id(index);
      set.add(
          id,
          keys == null ? null : keys.get(id),
          set.shapeOf(old, null, old.names, dead),
          touched.row(index),
          0);
    }
  }

  /**
   * Adds an entity if it differs, together with those in the next rows that differ in the same way.
   * Returns how many it has dealt with, which is from 1 to {@code most}.
   */
  private int addRun(ChangeSet set, int index, int most, Subscription now, int row) {
    RowCopies old = touched.source(index);
    if (!(old == null ? wantsAdds : wantsChanges)) {
      return 1;
    }
    RowCopies current = copiesOf(now);
    int oldRow = touched.row(index);
    List<String> changed = old == null ? current.names : differences(old, oldRow, now, row);
    if (old != null
        && changed.isEmpty()
        && (interests.size() == 1 || old.archetype.equals(now.table.archetype))) {
      return 1;
    }
    int count = 1;
    while (count < Math.min(most, now.table.size - row)
        && now.table.ids[row + count] == touched.id(index + count)
        && touched.continuesRun(index + count)
        && (old == null || changed.equals(differences(old, oldRow + count, now, row + count)))) {
      count++;
    }
    int currentRow = current.append(now.columns, row, count);
    ChangeSet.Shape shape = set.shapeOf(old, current, changed, false);
    for (int i = 0; followsDeaths && current.holdsEntities && i < count; i++) {
      current.remap(currentRow + i, target -> storage.contains(target) ? target : 0);
      indexReferences(now, row + i, changed);
    }
    for (int i = 0; i < count; i++) {
      long id = touched.id(index + i);
      set.add(id, storage.keys.keyOf(id), shape, touched.row(index + i), currentRow + i);
    }
    return count;
  }

  private void indexReferences(Subscription now, int row, List<String> changed) {
    for (Column column : now.columns) {
      if (referrers != null
          && column.type.holdsEntities()
          && changed.contains(column.definition.name)) {
        referrers.add(column, row);
        referrers = referrers.isStale() ? null : referrers;
      }
    }
  }

  private List<String> differences(RowCopies old, int oldRow, Subscription now, int row) {
    if (now.columns.length == 1
        && old.definitions.length == 1
        && old.definitions[0] == now.columns[0].definition) {
      return isSame(old, 0, oldRow, now.columns[0], row) ? List.of() : old.names;
    }
    List<String> changed = new ArrayList<>(1);
    int kept = 0;
    for (Column column : now.columns) {
      int index = old.indexOf(column.definition.folded);
      kept += index < 0 ? 0 : 1;
      if (index < 0 || !isSame(old, index, oldRow, column, row)) {
        changed.add(column.definition.name);
      }
    }
    for (int i = 0; kept < old.definitions.length && i < old.definitions.length; i++) {
      if (now.table.column(old.definitions[i].folded) == null) {
        changed.add(old.definitions[i].name);
      }
    }
    return Collections.unmodifiableList(changed);
  }

  private boolean isSame(RowCopies old, int index, int oldRow, Column column, int row) {
    return old.sameAs(index, oldRow, column, row)
        && (deaths.size() == 0 || !column.type.holdsEntities() || !refersToADeath(column, row));
  }

  private boolean refersToADeath(Column column, int row) {
    boolean[] found = {false};
    Values.forEachReference(
        column.type, column.arrays, row, target -> found[0] |= deaths.contains(target));
    return found[0];
  }
}
