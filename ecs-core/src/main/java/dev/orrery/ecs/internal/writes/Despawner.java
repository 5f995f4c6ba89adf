package dev.orrery.ecs.internal.writes;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Reference;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.collections.LongList;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.storage.Matches;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.storage.Table;
import java.util.Arrays;
import java.util.List;

/** Despawns entities now, together with those that references tie to them. */
public final class Despawner {
  private final Storage storage;
  private final ModuleHooks hooks;
  private final List<ReferenceIndex> references;
  private final DyingEntities dying;
  private final Transactions transactions;

  public Despawner(
      Storage storage, ModuleHooks hooks, DyingEntities dying, Transactions transactions) {
    this.storage = storage;
    this.hooks = hooks;
    this.references = hooks.references;
    this.dying = dying;
    this.transactions = transactions;
  }

  /** False if the entity is dead, or is dying already. */
  boolean despawn(long id) {
    long location = storage.locations.get(id);
    if (location == Locations.NOWHERE) {
      return false;
    }
    if (dying.isUnderWay()) {
      return dying.add(id);
    }
    if (!hooks.despawnHooks.isEmpty()) {
      transactions.allOrNothing(() -> despawnFamily(id));
    } else if (hasDependants(id)) {
      despawnFamily(id);
    } else {
      delete(id, location);
    }
    return true;
  }

  /**
   * How far the despawns from {@code from} on can go together: they are of one table, and neither a
   * module nor a reader must hear of each. Negative ids, which stand for spawns, are passed over.
   */
  int endOfRun(long[] ids, int from, int to) {
    int number = -1;
    boolean anyTies = bindsAnyFate();
    for (int i = from; i < to; i++) {
      if (ids[i] > 0) {
        long location = storage.locations.get(ids[i]);
        if (number < 0
            && location != Locations.NOWHERE
            && diesQuietly(storage.tables.at(location))) {
          number = Locations.table(location);
        }
        if (number < 0
            || Locations.table(location) != number
            || (anyTies && hasDependants(ids[i]))) {
          return i;
        }
      }
    }
    return to;
  }

  /** Despawns all matches, as if one by one in id order. */
  void despawnAll(Matches matches) {
    // A table ends up empty whichever way it goes, so the order makes no difference to the world.
    for (Table table : bindsAnyFate() ? List.<Table>of() : matches.tables()) {
      if (table.size > 0 && diesQuietly(table)) {
        storage.clear(table);
      }
    }
    long[] ids = matches.ids();
    for (int next = 0; next < ids.length; ) {
      int end = endOfRun(ids, next, Math.min(ids.length, next + Storage.BATCH));
      if (end == next) {
        despawn(ids[next++]);
      } else {
        storage.deleteRun(ids, next, end, 0);
        next = end;
      }
    }
  }

  /** Whether neither a module nor a reader must hear of each death in this table. */
  private boolean diesQuietly(Table table) {
    return !table.guarded
        && !dying.isUnderWay()
        && hooks.despawnHooks.isEmpty()
        && storage.allowsRuns(table.despawnEdge());
  }

  private boolean bindsAnyFate() {
    for (int i = 0; i < references.size(); i++) {
      if (references.get(i).bindsAnyFate()) {
        return true;
      }
    }
    return false;
  }

  private boolean hasDependants(long id) {
    for (int i = 0; i < references.size(); i++) {
      if (references.get(i).bindsAnyFate() && references.get(i).count(id) > 0) {
        return true;
      }
    }
    return false;
  }

  private void despawnFamily(long root) {
    dying.begin();
    try {
      dying.add(root);
      gatherAndTell();
      deleteFromLastRow(dying.inOrder.toArray());
    } finally {
      dying.end();
    }
  }

  /** Adds all that dies with the dying, and tells the hooks of each once. */
  private void gatherAndTell() {
    long allowed = ReactionQueue.stepsAllowed(storage.locations);
    LongList members = dying.inOrder;
    int searched = 0;
    for (int told = 0; told < members.size(); told++) {
      for (; searched < members.size(); searched++) {
        addHolders(members.get(searched));
      }
      if (told == allowed) {
        throw new WorldException(
            WorldException.Kind.LIMIT,
            "The onDespawn hooks of modules keep spawning what dies in turn. Let them stop.");
      }
      Entity entity = new Entity(members.get(told));
      hooks.despawnHooks.forEach(hook -> hook.accept(entity));
    }
  }

  private void addHolders(long target) {
    for (ReferenceIndex reference : references) {
      if (reference.has(Reference.Option.DIES_WITH_TARGET)) {
        for (long holder : reference.holderIds(target)) {
          dying.add(holder);
        }
      }
    }
  }

  /**
   * Only survivors are then swapped into the gaps, and the rows still to go stay where they are.
   */
  private void deleteFromLastRow(long[] ids) {
    long[] locations = new long[ids.length];
    Arrays.setAll(locations, i -> storage.locations.get(ids[i]));
    Arrays.sort(locations);
    for (int i = locations.length - 1; i >= 0; i--) {
      delete(storage.idAt(locations[i]), locations[i]);
    }
  }

  private void delete(long id, long location) {
    if (storage.tables.at(location).guarded) {
      unindex(id, location);
    }
    storage.delete(id, location);
  }

  private void unindex(long id, long location) {
    for (Column column : storage.tables.at(location).columns) {
      if (column.definition.guarded) {
        requireNonNull(hooks.find(column.definition)).unindex(id, column, Locations.row(location));
      }
    }
  }
}
