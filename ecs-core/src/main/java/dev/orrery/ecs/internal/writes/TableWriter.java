package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.ComponentValue;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.storage.Table;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries out spawns and writes now, by their plans. It is the one place where values get from a
 * bundle into a table, and it runs the checks and hooks of modules around that.
 */
public final class TableWriter {
  private final ThreadGuard guard;
  private final Storage storage;
  private final Entities entities;
  private final Transactions transactions;
  final WritePlans plans;
  private final ReactionQueue reactions;

  public TableWriter(
      ThreadGuard guard, Storage storage, Entities entities, Transactions transactions) {
    this.guard = guard;
    this.storage = storage;
    this.entities = entities;
    this.transactions = transactions;
    this.plans = new WritePlans(storage.tables);
    this.reactions = new ReactionQueue(storage);
  }

  // Writes

  /** Writes a row of a bundle to an entity. */
  void write(long id, Bundle bundle, int bundleRow) {
    long location = storage.locations.get(id);
    if (location == Locations.NOWHERE) {
      throw dead(id, bundle.parts.length == 1 ? bundle.parts[0].definition() : null);
    }
    write(id, Locations.row(location), plans.of(storage.tables.at(location), bundle), bundleRow);
  }

  /** The same for an entity that is in this row of the plan's source. */
  void write(long id, int row, WritePlan plan, int bundleRow) {
    if (plan.bundle.guarded) {
      transactions.allOrNothing(() -> writeChecked(id, plan.bundle, bundleRow, false));
    } else {
      store(id, row, plan, bundleRow);
    }
  }

  /** The refusal of a write to an entity that is not alive, of one component or of several. */
  WorldException dead(long id, @Nullable Definition only) {
    return entities.dead("write " + (only != null ? only.name + " of" : "to"), id);
  }

  /** The second step of a spawn, in an atomic write: the entity now gets the draft's components. */
  void fill(long id, Bundle bundle) {
    if (!storage.contains(id)) {
      throw dead(id, null);
    }
    writeChecked(id, bundle, bundle.size, true);
  }

  private void writeChecked(long id, Bundle bundle, int bundleRow, boolean spawning) {
    List<Hooks.CheckedWrite> checked = check(id, bundle, bundleRow, spawning);
    long location = storage.locations.get(id);
    store(id, Locations.row(location), plans.of(storage.tables.at(location), bundle), bundleRow);
    reactions.complete(checked);
  }

  private void store(long id, int row, WritePlan plan, int bundleRow) {
    if (plan.moves) {
      plan.fill(bundleRow, open(id, row, plan).row);
    } else {
      plan.overwrite(bundleRow, row);
    }
  }

  /** Does all of a write that no module guards, but for storing the values. That must follow. */
  Destination open(long id, int row, WritePlan plan) {
    if (plan.moves) {
      Table target = plan.target();
      target.reserve(1);
      plan.row = target.size;
      storage.move(id, row, plan.edge());
    } else {
      for (Column column : plan.touched) {
        column.beforeWrite(row);
      }
      plan.row = row;
    }
    return plan;
  }

  /**
   * Writes rows of a bundle that follow each other to the entities from {@code from} on, as many as
   * take one edge together but at least one, and returns how many that were.
   */
  int writeRun(long[] ids, int from, int to, Bundle bundle, int bundleRow) {
    long location = storage.locations.get(ids[from]);
    if (to - from > 1 && location != Locations.NOWHERE && !bundle.guarded) {
      WritePlan plan = plans.of(storage.tables.at(location), bundle);
      if (plan.moves && storage.allowsRuns(plan.edge())) {
        int count = storage.moveRun(plan.edge(), ids, from, to);
        plan.fill(bundleRow, plan.target().size - count, count);
        return count;
      }
    }
    write(ids[from], bundle, bundleRow);
    return 1;
  }

  // Spawns. Their ids are taken, and follow each other.

  /** Spawns an entity from a row of a bundle. */
  void spawn(long id, @Nullable String key, Bundle bundle, int bundleRow) {
    checkKeyIsFree(key);
    if (bundle.guarded) {
      transactions.allOrNothing(
          () -> {
            List<Hooks.CheckedWrite> checked = check(id, bundle, bundleRow, true);
            insert(id, key, bundle, bundleRow);
            reactions.complete(checked);
          });
    } else {
      insert(id, key, bundle, bundleRow);
    }
  }

  private void insert(long id, @Nullable String key, Bundle bundle, int bundleRow) {
    spawnRun(id, 1, bundle, bundleRow);
    storage.keys.put(id, key);
  }

  /** Spawns an entity from each of these rows of a bundle, and asks no module. */
  void spawnRun(long firstId, int count, Bundle bundle, int bundleRow) {
    WritePlan plan = reserve(firstId, count, bundle);
    plan.fill(bundleRow, plan.target().size, count);
    storage.insert(plan.target(), firstId, count);
  }

  /** Spawns equal entities, all or none. Only a single one may have a key. */
  void spawnEqual(
      long firstId, int count, @Nullable String key, Bundle bundle, List<ComponentValue> values) {
    if (count == 1) {
      spawn(firstId, key, bundle.draft(values), bundle.size);
    } else if (bundle.guarded) {
      // A hook may draft values of its own, so each spawn needs a new draft.
      transactions.allOrNothing(
          () -> {
            for (long id = firstId; id < firstId + count; id++) {
              spawn(id, null, bundle.draft(values), bundle.size);
            }
          });
    } else {
      WritePlan plan = reserve(firstId, count, bundle.draft(values));
      if (count > 0) {
        plan.fill(bundle.size, plan.target().size);
        plan.repeat(plan.target().size, count);
        storage.insert(plan.target(), firstId, count);
      }
    }
    bundle.release(bundle.size);
  }

  /** Makes room for spawns. */
  WritePlan reserve(long firstId, int count, Bundle bundle) {
    WritePlan plan = plans.ofSpawn(bundle);
    storage.reserve(plan.target(), firstId, count);
    return plan;
  }

  void checkKeyIsFree(@Nullable String key) {
    long holder = key == null ? 0 : storage.keys.idOf(key);
    if (holder != 0) {
      throw WorldException.conflict(
          "Cannot spawn '%s': entity %d has that key. Use another key, or change that entity."
              .formatted(key, holder));
    }
  }

  /** Runs every check on a row of a bundle, before any of it is stored. */
  private List<Hooks.CheckedWrite> check(long id, Bundle bundle, int bundleRow, boolean spawning) {
    List<Hooks.CheckedWrite> checked = new ArrayList<>(1);
    for (int part = 0; part < bundle.parts.length; part++) {
      Hooks hooks = bundle.hooks[part];
      if (hooks == null) {
        continue;
      }
      ComponentValue after = bundle.valueOf(part, bundleRow);
      Column column = storage.column(id, after.definition);
      ComponentValue before =
          column == null ? null : ComponentValue.copyOf(column, storage.rowOf(id), same -> same);
      if (after.differsFrom(before)) {
        try {
          boolean atSpawn = column == null && (spawning || transactions.isBeingSpawned(id));
          hooks.check(guard, id, after, atSpawn);
        } catch (WorldException refusal) {
          throw refusal.within(List.of(after.definition.name));
        }
        checked.add(new Hooks.CheckedWrite(hooks, id, before, after));
      }
    }
    return checked;
  }
}
