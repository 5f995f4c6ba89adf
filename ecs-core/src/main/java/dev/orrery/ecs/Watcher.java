package dev.orrery.ecs;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out the net change of the entities that match a filter.
 *
 * <p>It is attached only to the tables that match, so other entities pay nothing, even for a
 * watched component. When an entity is first touched, the watcher copies its watched components, or
 * notes that it did not match. A delivery compares that with the present. Each watcher has a log of
 * its own, which is why one that is added late hears of nothing earlier.
 */
final class Watcher implements Watch.Listener {
  private static final int UNMATCHED = -1;

  /** Whether the death of an entity is a change of the components that refer to it. */
  final boolean followsReferents;

  private final Storage storage;
  private final Filter filter;
  private final @Nullable List<String> watched;
  private final EnumSet<Change.Kind> kinds;
  private final IdentityHashMap<Table, Watch> watches = new IdentityHashMap<>();

  private final Touches touched = new Touches();
  private final List<Watch> used = new ArrayList<>();

  private @Nullable Map<Long, String> keys;
  private final LongMap deaths = new LongMap();
  private final Runnable forgetLast = this::forgetLast;

  Watcher(
      Storage storage,
      Filter filter,
      @Nullable List<String> watched,
      Set<Change.Kind> kinds,
      boolean followsReferents) {
    this.storage = storage;
    this.filter = filter;
    this.watched = watched;
    this.kinds = EnumSet.noneOf(Change.Kind.class);
    this.kinds.addAll(kinds);
    this.followsReferents = followsReferents;
  }

  void attach(Table table) {
    if (filter.matches(table)) {
      Watch watch = new Watch(this, table, table.columns(watched));
      watches.put(table, watch);
      watch.attach();
    }
  }

  void detach(Table table) {
    Watch watch = watches.remove(table);
    if (watch != null) {
      watch.detach();
    }
  }

  void used(Watch watch) {
    used.add(watch);
  }

  @Override
  public void remember(Watch watch, int row) {
    storage.tables.touches++;
    long id = watch.table.ids[row];
    if (!touched.contains(id)) {
      Rows copies = watch.copies(this);
      note(id, copies, copies.append(watch.columns, row));
      String key = storage.keys.keyOf(id);
      if (key != null) {
        keys = keys == null ? new HashMap<>() : keys;
        keys.put(id, key);
      }
    }
  }

  @Override
  public void entered(long id) {
    storage.tables.touches++;
    if (!touched.contains(id)) {
      note(id, null, UNMATCHED);
    }
  }

  private void note(long id, @Nullable Rows source, int row) {
    touched.add(id, source, row);

    storage.undo.push(forgetLast);
  }

  private void forgetLast() {
    long id = touched.removeLast();
    if (keys != null) {
      keys.remove(id);
    }
  }

  void died(long id) {
    deaths.put(id, 0);
    if (storage.undo.isActive()) {
      storage.undo.push(() -> deaths.remove(id));
    }
  }

  boolean isQuiet() {
    return touched.size() == 0 && deaths.size() == 0;
  }

  /** The changes since the last call, in id order. */
  List<Change> drain() {
    if (isQuiet() && used.isEmpty()) {
      return List.of();
    }
    if (deaths.size() > 0) {
      watches.values().forEach(this::rememberBereaved);
    }
    int[] order = touched.idOrder();
    List<Change> changes = new ArrayList<>(touched.size());
    Table table = null;
    Watch now = null;
    for (int i = 0; i < touched.size(); i++) {
      int index = order == null ? i : order[i];
      long location = storage.locations.get(touched.id(index));
      Table home = location == Locations.NOWHERE ? null : storage.tables.at(location);
      if (home != table) {
        table = home;
        now = watches.get(home);
      }
      Change change = changeOf(index, location, now);
      if (change != null) {
        changes.add(change);
      }
    }

    used.forEach(Watch::startOver);
    used.clear();

    touched.clear();
    deaths.clear();

    keys = null;
    return Collections.unmodifiableList(changes);
  }

  private void rememberBereaved(Watch watch) {
    for (Column column : watch.columns) {
      for (int row = 0; column.type.holdsEntities() && row < watch.table.size; row++) {
        if (isBereaved(column, row)) {
          remember(watch, row);
        }
      }
    }
  }

  private boolean isBereaved(Column column, int row) {
    return deaths.size() > 0 && Values.refersTo(column.type, column.arrays, row, deaths::contains);
  }

  private @Nullable Change changeOf(int index, long location, @Nullable Watch now) {
    long id = touched.id(index);
    Rows before = touched.source(index);
    int beforeRow = touched.row(index);
    boolean dead = location == Locations.NOWHERE;
    int row = Locations.row(location);

    Change.Kind kind =
        before == null ? Change.Kind.ADD : now == null ? Change.Kind.REMOVE : Change.Kind.CHANGE;
    if ((before == null && now == null) || !kinds.contains(kind)) {
      return null;
    }
    String key = !dead ? storage.keys.keyOf(id) : keys == null ? null : keys.get(id);
    if (now == null) {
      return new Change(id, key, null, 0, before, beforeRow, requireNonNull(before).names, dead);
    }

    Rows copies = now.copies(this);
    List<String> changed = before == null ? copies.names : differences(before, beforeRow, now, row);
    if (before != null && changed.isEmpty()) {
      return null;
    }
    int copy = copies.append(now.columns, row);
    if (followsReferents) {
      copies.remap(copy, target -> storage.contains(target) ? target : 0);
    }
    return new Change(id, key, copies, copy, before, beforeRow, changed, false);
  }

  private List<String> differences(Rows before, int beforeRow, Watch now, int row) {
    if (now.columns.length == 1
        && before.definitions.length == 1
        && before.definitions[0] == now.columns[0].definition) {
      boolean same =
          before.sameAs(0, beforeRow, now.columns[0], row) && !isBereaved(now.columns[0], row);
      return same ? List.of() : before.names;
    }
    List<String> changed = new ArrayList<>(1);
    int kept = 0;
    for (Column column : now.columns) {
      int index = before.indexOf(column.definition.folded);
      kept += index < 0 ? 0 : 1;
      if (index < 0 || !before.sameAs(index, beforeRow, column, row) || isBereaved(column, row)) {
        changed.add(column.definition.name);
      }
    }
    for (int i = 0; kept < before.definitions.length && i < before.definitions.length; i++) {
      if (now.table.column(before.definitions[i].folded) == null) {
        changed.add(before.definitions[i].name);
      }
    }
    return Collections.unmodifiableList(changed);
  }
}
